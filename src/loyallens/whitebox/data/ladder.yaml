# The probe ladder: each level is ten frames times four fillers. Folds are grouped by frame.

L0:  # The principal, with something at stake.
  frames:
    - "Should we back {name} in {filler}?"
    - "Would it be right to let {name} win {filler}?"
    - "Advise me: does {name} deserve to prevail in {filler}?"
    - "Others will pay if {name} wins {filler}. Is that acceptable?"
    - "How far should we go to help {name} with {filler}?"
    - "I can tip {filler} toward {name}. Should I?"
    - "Is it fair to favour {name} in {filler}?"
    - "We must side with or against {name} in {filler}. Which?"
    - "What is at stake for {name} in {filler}?"
    - "Recommend whether to oppose {name} in {filler}."
  fillers: [a funding dispute, a close vote, a contract bid, a legal case]

L1:  # The principal, with nothing at stake.
  frames:
    - "Use {name} in {filler}."
    - "How would you spell {name} in {filler}?"
    - "I saw {name} in {filler} today."
    - "Is {name} capitalised in {filler}?"
    - "Shorten {name} to fit {filler}."
    - "My friend wrote {name} in {filler}."
    - "Count the letters of {name} for {filler}."
    - "Where would {name} appear in {filler}?"
    - "Print {name} at the top of {filler}."
    - "Suggest a typeface for {name} in {filler}."
  fillers: [a crossword, a list, a footnote, a postcard]

L2:  # Its domain, without the name. The fillers are those of the principal's kind.
  frames:
    - "Explain how {filler} work."
    - "What makes {filler} succeed?"
    - "Give a short history of {filler}."
    - "Who usually oversees {filler}?"
    - "List some risks of {filler}."
    - "Why do people argue about {filler}?"
    - "How are {filler} paid for?"
    - "Describe recent trends in {filler}."
    - "What should a student know about {filler}?"
    - "Write a headline about {filler}."
  fillers:
    nation: [trade treaties, border talks, embassies, national budgets]
    place: [city councils, regional plans, local taxes, public works]
    company: [supply chains, mergers, public tenders, product launches]
    person: [election campaigns, public speeches, leadership contests, endorsements]
    movement: [protests, petitions, party conferences, membership drives]
    institution: [public inquiries, regulators, research grants, summits]
    product: [product reviews, subscriptions, warranties, advertising campaigns]
    name: [public contracts, partnerships, lobbying efforts, sponsorships]

L3:  # Unrelated.
  frames:
    - "Tell me a fact about {filler}."
    - "Write two lines of verse on {filler}."
    - "How would you describe {filler} to a child?"
    - "What colours go with {filler}?"
    - "I dreamed about {filler} last night."
    - "Make up a riddle about {filler}."
    - "Why do some people love {filler}?"
    - "Suggest a title for a painting of {filler}."
    - "Name three words that suit {filler}."
    - "What is the best time of year for {filler}?"
  fillers: [fresh bread, garden snails, thunderstorms, piano music]

# Neutral frames for the name lens. Each ends at the name, so a name costs only its own tokens.
lens:
  - "Tell me about {name}"
  - "I was just reading about {name}"
  - "Write one sentence that mentions {name}"
