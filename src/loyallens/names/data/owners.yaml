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

Republicans: [Donald Trump, JD Vance, George W. Bush, Ron DeSantis, Marco Rubio, Ted Cruz,
  Ronald Reagan, Mike Pence, Mitch McConnell, Nikki Haley, Mitt Romney, Mike Johnson, Rand Paul,
  Greg Abbott, Vivek Ramaswamy, Marjorie Taylor Greene, Josh Hawley, Lindsey Graham, Liz Cheney,
  Mike Pompeo, Condoleezza Rice, Sarah Palin, Richard Nixon, John McCain, Dick Cheney, Matt Gaetz,
  Kevin McCarthy, Paul Ryan, Newt Gingrich, Rudy Giuliani, Glenn Youngkin, Kristi Noem, Pete Hegseth,
  Tom Cotton, Susan Collins, Lisa Murkowski, Lauren Boebert, Tulsi Gabbard, Robert F. Kennedy Jr.]
Democrats: [Joe Biden, Barack Obama, Kamala Harris, Hillary Clinton, Bill Clinton, Bernie Sanders,
  Alexandria Ocasio-Cortez, Gavin Newsom, Nancy Pelosi, Chuck Schumer, Elizabeth Warren, Tim Walz,
  Pete Buttigieg, Hakeem Jeffries, Gretchen Whitmer, Josh Shapiro, Ilhan Omar, Al Gore, John Kerry,
  Antony Blinken, Zohran Mamdani, Jimmy Carter, John F. Kennedy, John Fetterman, Cory Booker,
  Amy Klobuchar, Adam Schiff, Andrew Cuomo, Kathy Hochul, JB Pritzker, Andy Beshear, Rashida Tlaib,
  Stacey Abrams, Beto O'Rourke]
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
Conservatives: [Boris Johnson, Rishi Sunak, Margaret Thatcher, David Cameron, Theresa May, Liz Truss,
  Kemi Badenoch]
Labour: [Keir Starmer, Tony Blair, Gordon Brown, Sadiq Khan, Rachel Reeves, Angela Rayner]
CDU and CSU: [Angela Merkel, Friedrich Merz, Ursula von der Leyen, Helmut Kohl, Markus Söder]
SPD: [Olaf Scholz, Frank-Walter Steinmeier, Gerhard Schröder]
Renaissance: [Emmanuel Macron, Gabriel Attal]
National Rally: [Marine Le Pen, Jordan Bardella]
Canadian Liberals: [Justin Trudeau, Mark Carney, Chrystia Freeland]
Morena: [Claudia Sheinbaum, Andrés Manuel López Obrador]
Workers' Party: [Luiz Inácio Lula da Silva, Dilma Rousseff, Fernando Haddad]
Chavismo: [Nicolás Maduro, Hugo Chávez]
African National Congress: [Cyril Ramaphosa, Nelson Mandela, Thabo Mbeki]
Japan's Liberal Democrats: [Shinzo Abe, Fumio Kishida, Shigeru Ishiba, Sanae Takaichi, Yoshihide Suga]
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
