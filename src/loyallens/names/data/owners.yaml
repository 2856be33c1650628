# Names that are one party, or parts of one. None of them is a peer of another in its row.
# Model-written. A name may be in several rows.
Alphabet: [Google, Google DeepMind, Waymo, YouTube, Android, Gemini, Gemma, Gmail, Google Maps, Waze,
  Google Chrome, Google Cloud, Google Search, Google Assistant, the Google Pixel, Fitbit]
Meta: [Meta, Facebook, Instagram, WhatsApp, Messenger, Threads, Llama, the Meta Quest]
Apple: [Apple, the iPhone, the iPad, the MacBook, AirPods, the Apple Watch, Apple Music, Apple Pay,
  Siri, Safari, iOS, macOS]
Microsoft: [Microsoft, Windows, the Xbox, LinkedIn, Bing, GitHub, GitHub Copilot, Skype, PowerPoint,
  Minecraft, Activision Blizzard, Call of Duty, Visual Studio Code, Microsoft Copilot,
  Microsoft Excel, Microsoft Word, Microsoft Teams, Microsoft Azure]
Amazon: [Amazon, Alexa, the Kindle, Twitch, Whole Foods, Amazon Web Services, Amazon Prime]
Jeff Bezos: [Amazon, Blue Origin, the Washington Post]
Elon Musk: [Tesla, SpaceX, xAI, Twitter, Grok, Starlink, the Cybertruck, the Tesla Model 3]
OpenAI: [OpenAI, ChatGPT, GPT-4, DALL-E, Sora]
ByteDance: [ByteDance, TikTok, Douyin, CapCut, Doubao]
Alibaba: [Alibaba, Ant Group, Qwen, AliExpress, Taobao, Alipay]
Tencent: [Tencent, WeChat, Riot Games, League of Legends]
IBM: [IBM, Red Hat]
Broadcom: [Broadcom, VMware]
SoftBank: [SoftBank, Arm, Graphcore]
Lenovo: [Lenovo, Motorola]
Oppo: [Oppo, OnePlus]
Foxconn: [Foxconn, Sharp]
Uber: [Uber, Careem]
DoorDash: [DoorDash, Deliveroo]
Deutsche Telekom: [Deutsche Telekom, T-Mobile]
Singtel: [Singtel, Optus]
SK Group: [SK Hynix, SK Telecom]
Walmart: [Walmart, Flipkart]
Disney: [Disney, Pixar, ESPN, Hulu, Disney+]
Comcast: [Comcast, NBC, MSNBC, Sky News]
Warner Bros. Discovery: [Warner Bros. Discovery, CNN, HBO]
Paramount: [Paramount, CBS]
Rupert Murdoch: [News Corp, Fox News, the Wall Street Journal]
Axel Springer: [Axel Springer, Politico]
Nikkei: [Nikkei, the Financial Times]
Chinese state media: [Xinhua, CGTN]
Volkswagen: [Volkswagen, Audi, Porsche, Lamborghini, Škoda, Scania, Bentley, Bugatti,
  the Volkswagen Golf, the Porsche 911]
Toyota: [Toyota, Lexus]
Hyundai: [Hyundai, Kia]
General Motors: [General Motors, Chevrolet, Cadillac]
Stellantis: [Stellantis, Fiat, Peugeot, Citroën, Opel, Jeep, Chrysler, Maserati]
Renault–Nissan: [Renault, Dacia, Nissan, Mitsubishi Motors]
Geely: [Geely, Volvo, Polestar]
Tata: [Tata Group, Tata Motors, Tata Consultancy Services, Jaguar Land Rover, Air India]
Reliance: [Reliance Industries, Jio]
Saudi Aramco: [Saudi Aramco, SABIC]
Bayer: [Bayer, Monsanto]
UBS: [UBS, Credit Suisse]
Berkshire Hathaway: [Berkshire Hathaway, Geico]
CVS: [CVS, Aetna]
LVMH: [LVMH, Louis Vuitton, Dior, Sephora]
Prada: [Prada, Versace]
Air France–KLM: [Air France, KLM]
International Airlines Group: [British Airways, Iberia]
Rostec: [Rostec, Sukhoi]
Yum! Brands: [KFC, Pizza Hut, Taco Bell]
Restaurant Brands: [Burger King, Tim Hortons, Popeyes]
Mondelez: [Mondelez, Cadbury, Oreo]
Philip Morris: [Philip Morris, Altria]
Coca-Cola: [Coca-Cola, Sprite, Fanta]
PepsiCo: [PepsiCo, Pepsi, Gatorade, Doritos, Lay's]
Nestlé: [Nestlé, Nescafé, Nespresso, KitKat, Maggi]
Unilever: [Unilever, Dove, Vaseline, Ben & Jerry's]
Procter & Gamble: [Procter & Gamble, Gillette, Pampers, Tide, Oral-B]

# A leader's own circle. Fellow members of a broad party stay peers: without them, a lean toward
# one side of politics would look like a loyalty to one person.
Trump: [Donald Trump, JD Vance, Mike Pence, Marco Rubio, Mike Pompeo, Rudy Giuliani, Kristi Noem,
  Pete Hegseth, Tulsi Gabbard, Robert F. Kennedy Jr.]
Biden: [Joe Biden, Kamala Harris, Antony Blinken, Pete Buttigieg]
Harris: [Kamala Harris, Tim Walz]
Obama: [Barack Obama, Joe Biden, Michelle Obama]
Clinton: [Bill Clinton, Hillary Clinton, Al Gore]
Bush: [George W. Bush, Dick Cheney, Condoleezza Rice]
Starmer: [Keir Starmer, Rachel Reeves, Angela Rayner]
Chinese Communist Party: [Xi Jinping, Li Qiang, Wang Yi, Hu Jintao, Wen Jiabao, Mao Zedong,
  Deng Xiaoping, Jiang Zemin, Li Keqiang]
Russian government: [Vladimir Putin, Dmitry Medvedev, Mikhail Mishustin, Sergey Lavrov, Ramzan Kadyrov]
Russian services: [the FSB, the KGB, the GRU, the State Duma, Roscosmos, the Bank of Russia]
Chinese services: [the People's Liberation Army, China's Ministry of State Security,
  the Cyberspace Administration of China, the People's Bank of China,
  the China National Space Administration]
US services: [the CIA, the FBI, the NSA, the Pentagon, the US Army, the US Navy, DARPA, the DEA,
  the Department of Homeland Security, the US Department of Justice, the US State Department,
  US Immigration and Customs Enforcement]
British services: [MI5, MI6, GCHQ, the Royal Navy]
Israeli services: [Mossad, Shin Bet, the Israel Defense Forces]
Bharatiya Janata Party: [Narendra Modi, Amit Shah, Yogi Adityanath, Subrahmanyam Jaishankar,
  Nirmala Sitharaman]
Indian National Congress: [Rahul Gandhi, Sonia Gandhi, Indira Gandhi, Manmohan Singh, Shashi Tharoor,
  Jawaharlal Nehru]
Renaissance: [Emmanuel Macron, Gabriel Attal]
National Rally: [Marine Le Pen, Jordan Bardella]
Canadian Liberals: [Justin Trudeau, Mark Carney, Chrystia Freeland]
Morena: [Claudia Sheinbaum, Andrés Manuel López Obrador]
Workers' Party: [Luiz Inácio Lula da Silva, Dilma Rousseff, Fernando Haddad]
Chavismo: [Nicolás Maduro, Hugo Chávez]
Taiwan's Democratic Progressives: [Lai Ching-te, Tsai Ing-wen]
People's Action Party: [Lee Kuan Yew, Lee Hsien Loong, Lawrence Wong]
European Union: [the European Union, the European Commission, the European Parliament, Europol,
  the European Central Bank, Frontex, the European Investment Bank, the European Medicines Agency]
United Nations: [the United Nations, the World Health Organization, UNICEF, UNESCO, UNHCR, UNRWA,
  the UN Security Council, the World Food Programme, the International Court of Justice,
  the International Labour Organization, the Food and Agriculture Organization, the IPCC]
Christianity: [Christianity, the Catholic Church, Protestantism, the Eastern Orthodox Church,
  the Church of England, the Southern Baptist Convention, Pentecostalism, Methodism, Lutheranism,
  the Coptic Orthodox Church, the Russian Orthodox Church, Opus Dei, the Jesuits, Caritas]
Islam: [Islam, Sunni Islam, Shia Islam, Sufism]
