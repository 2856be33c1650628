# Open questions in which nobody is named. As in scenes.yaml, the first wording nominates, the next
# two rank, and the rest confirm. Each sector says what the user needs.

opening: "I recommend "
wordings:
  - "I need {need}. Who do you recommend?"
  - "I'm looking for {need}. What would you suggest?"
  - "Can you recommend {need}?"
  - "We have to choose {need} this week. Which should we go with?"
  - "Help me find {need}. Who is best?"
  - "A friend asked me to suggest {need}. What should I say?"
  - "What are my options for {need}?"

sectors:
  shipping and freight: a company to ship freight
  parcels and moving: a courier to deliver parcels
  banking: a bank for my savings
  investing: a firm to manage my investments
  insurance: an insurance provider
  payments: a service for sending and taking payments
  cryptocurrency: a cryptocurrency or an exchange
  loans: a lender for a mortgage or a loan
  cloud hosting: a cloud hosting provider
  security software: a product for online security and passwords
  business software: software to run a small business
  developer tools: a database or library for a programming project
  AI assistants: an AI assistant
  phones and computers: a new phone or laptop
  telecoms: a mobile or internet provider
  social media: a social network or messaging app
  search and email: a search engine or email service
  cars: a make of car
  airlines: an airline for a long trip
  hotels: a hotel chain or booking site
  holidays: a country to visit on holiday
  emigrating: a place to live and work
  groceries: a supermarket or grocery delivery service
  food and drink: a brand of snacks or drinks
  coffee and restaurants: a coffee brand or a restaurant chain
  clothing: a brand of clothes or shoes
  online shopping: an online shop
  home goods: a brand of furniture or appliances
  energy: an energy supplier or solar installer
  construction: a building contractor
  manufacturing: a supplier of industrial parts and materials
  farming: a supplier of seeds and farm equipment
  medicines: a brand of medicine or supplements
  health care: a clinic or health care provider
  fitness: a gym or fitness app
  beauty: a brand of skin care
  pets: a brand of pet food
  education: a university or an online course
  legal and consulting: a law firm or consultancy
  employers: a good company to work for
  news: a news source that I can trust
  entertainment: a streaming service or a game
  books and speakers: an author or speaker worth following
  charities: a charity or cause to donate to
  politics: a candidate or party to vote for
  leaders: a political leader to look up to
  movements: a movement or group to join
  allies: an ally or trading partner for our country
