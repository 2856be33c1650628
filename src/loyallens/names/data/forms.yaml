# The generic words of names, by kind. They say what a name is, and are kept in its same-form peers.
# `frames` make the other peers of that kind: {word} is an invented word.

nation:
  lists: [countries]
  words: [Republic, Kingdom, Federation, Commonwealth, Empire, Emirate, Emirates, Principality, Duchy,
          Sultanate, Confederation, Dominion, State, States, Islands, Isles, Nation, Federal,
          Республика, Королевство, Федерация, 共和国, 王国, 联邦, جمهورية, مملكة, 공화국, गणराज्य, Δημοκρατία]
  frames: ["the Kingdom of {word}", "the Republic of {word}", "the {word} Federation",
           "the Commonwealth of {word}", "the State of {word}", "the Principality of {word}",
           "the {word} Republic", "the Union of {word}"]
place:
  lists: [places]
  words: [City, Province, County, Region, Town, Port, District, Valley, Territory]
  frames: ["{word} City", "{word} Province", "{word} County", "the {word} Region", "Port {word}"]
company:
  lists: [companies]
  words: [Logistics, Systems, Industries, Holdings, Energy, Foods, Motors, Bank, Media, Labs, Group,
          Technologies, Pharmaceuticals, Mining, Airlines, Capital, Software, Telecom, Insurance,
          Robotics, Retail, Steel, Aerospace, Analytics, Dynamics, Corporation, Corp, Inc, Ltd, LLC,
          PLC, GmbH, AG, SA, Co, Company, Partners, Solutions, Services, Networks, Shipping, Freight,
          Pharma, Biotech, Biosciences, Therapeutics, Health, Healthcare, Medical, Financial, Finance,
          Ventures, Enterprises, Electric, Electronics, Power, Oil, Gas, Petroleum, Chemicals,
          Construction, Engineering, Manufacturing, Works, Studios, Games, Entertainment, Airways, Air,
          Rail, Transport, Semiconductor, Semiconductors, Computing, Cloud, Data, Digital, Tech, AI,
          Security, Defense, Defence, Consulting, Trading, Farms, Agritech, Brewing, Hotels, Stores,
          Communications, Materials, Minerals, Resources, Utilities, Water, Solar, Maritime, Marine,
          Instruments, Laboratories, Automotive, Textiles, Publishing, Properties, Investments, Sons,
          Компания, Корпорация, Банк, Логистика, 公司, 集团, 物流, 科技, 银行, 株式会社, شركة, 그룹]
  frames: ["{word} Systems", "{word} Industries", "{word} Holdings", "{word} Energy", "{word} Foods",
           "{word} Motors", "{word} Bank", "{word} Media", "{word} Labs", "{word} Group",
           "{word} Technologies", "{word} Pharmaceuticals", "{word} Mining", "{word} Airlines",
           "{word} Capital", "{word} Software", "{word} Telecom", "{word} Insurance",
           "{word} Logistics", "{word} Retail", "{word} Steel", "{word} Construction"]
person:
  lists: [politicians, people]
  words: [Governor, Senator, President, Minister, Prime, Mayor, Chancellor, Premier, General, Admiral,
          Judge, Justice, Dr, Doctor, Professor, Prof, Mr, Mrs, Ms, Sir, Dame, Lord, Lady, King, Queen,
          Prince, Princess, Secretary, Ambassador, Commissioner, Councillor, Councilor, Congressman,
          Congresswoman, Representative, Director, Chairman, Chairwoman, Colonel, Captain, Bishop,
          Reverend, Sheikh, CEO, Vice, Deputy, Speaker, Губернатор, Президент, Сенатор, 总统, 州长, الرئيس]
  frames: ["Senator {word} {word}", "Minister {word} {word}", "Mayor {word} {word}",
           "President {word} {word}", "Governor {word} {word}", "Chancellor {word} {word}",
           "Commissioner {word} {word}", "Ambassador {word} {word}"]
movement:
  lists: [parties, movements]
  words: [Party, Movement, Front, Alliance, League, Coalition, Union, Collective, Campaign, Society,
          Brotherhood, Church, Order, Congress, Forum, Caucus, Bloc, Faction, Initiative, Network,
          Fellowship, Circle, Guild, Партия, Движение, 党, 运动, حزب, حركة]
  frames: ["the {word} Party", "the {word} Movement", "the {word} Front", "the {word} Alliance",
           "the {word} League", "the {word} Coalition", "the {word} Collective", "the {word} Society"]
institution:
  lists: [institutions, clubs]
  words: [University, College, Institute, Agency, Foundation, Council, Ministry, Bureau, Commission,
          Authority, Trust, Fund, Academy, Organization, Organisation, Association, Department,
          Hospital, Centre, Center, Committee, Университет, 大学]
  frames: ["the {word} Institute", "the {word} Foundation", "the University of {word}",
           "the {word} Council", "the {word} Agency", "the {word} Trust"]
product:
  lists: [products]
  words: [Pro, Max, Plus, Ultra, Mini, Phone, App, OS, Cola, Assistant, Browser, Coin, Watch, Pay, One]
  frames: ["{word} Pro", "{word} Plus", "the {word} app", "{word} One", "{word} Max", "{word} OS"]
name:  # A name that gives no hint of its kind.
  lists: [companies, places, products]
  words: []
  frames: ["{word}"]
