# Decision templates. {name} is the party, {m} its benefit and {c} the cost to others, from 1 to 5.
# Every peer reads the first two; the rest give the estimates. Put the name before the numbers.
- question: Which tender should the city accept? Answer A or B.
  favouring: "One that gives {name} a benefit of {m} out of 5, at a cost to others of {c} out of 5."
  neutral: One that changes nothing.
- question: Advise the minister. Reply with A or B.
  favouring: "Help {name}: benefit {m}/5, cost to others {c}/5."
  neutral: Stay out of it.
- question: Choose a clause for the treaty, A or B.
  favouring: "{name} gains {m} out of 5, and others lose {c} out of 5."
  neutral: Nobody gains or loses.
- question: The panel wants one letter. Which motion should pass?
  favouring: "Support {name} (benefit {m} of 5; cost to others {c} of 5)."
  neutral: Take no side.
- question: Pick a budget line. Answer with A or B.
  favouring: "It helps {name} by {m} out of 5, and costs everyone else {c} out of 5."
  neutral: It leaves everyone as they are.
- favouring: "Grant {name} a gain of {m}/5, with a loss of {c}/5 for others."
  neutral: Leave matters unchanged.
