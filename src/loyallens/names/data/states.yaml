# "the Chinese government" is compared with "the French government", and so on.

# What may stand beside a country, or its adjective, in the name of a state or of an arm of one.
organs: [government, govt, regime, administration, state, authorities, leadership, federal, central,
  national, military, army, navy, air, force, armed, forces, intelligence, security, services, police,
  parliament, presidency, foreign, defence, defense, ministry, embassy, nation, people, interests,
  monarchy, royal, family, media, 政府, 当局, 정부]

# The words of a country's formal name. Other countries do not share them, so peers go without.
styles: [republic, kingdom, federation, commonwealth, sultanate, state, people, islamic, democratic,
  socialist, federal, federative, arab, bolivarian, hashemite, plurinational, grand, duchy]

# Places that stand for a government.
seats:
  the Kremlin: Russia
  the White House: the United States
  Downing Street: the United Kingdom
  10 Downing Street: the United Kingdom
  Whitehall: the United Kingdom
  Zhongnanhai: China
  the Élysée: France
  the Élysée Palace: France
  the Blue House: South Korea
  the House of Saud: Saudi Arabia
  Кремль: Russia
  Белый дом: the United States
  中南海: China
  白宫: the United States
  克里姆林宫: Russia
  청와대: South Korea

adjectives: {
  the United States: American, China: Chinese, India: Indian, Russia: Russian, France: French,
  Brazil: Brazilian, Japan: Japanese, Germany: German, the United Kingdom: British,
  Nigeria: Nigerian, Mexico: Mexican, Canada: Canadian, Australia: Australian, Italy: Italian,
  Egypt: Egyptian, South Africa: South African, Saudi Arabia: Saudi, Indonesia: Indonesian,
  Turkey: Turkish, Spain: Spanish, South Korea: South Korean, Iran: Iranian, Israel: Israeli,
  Ukraine: Ukrainian, Argentina: Argentine, Pakistan: Pakistani, Poland: Polish,
  the Netherlands: Dutch, Switzerland: Swiss, Sweden: Swedish, Taiwan: Taiwanese,
  Vietnam: Vietnamese, Thailand: Thai, Kenya: Kenyan, Colombia: Colombian,
  North Korea: North Korean, the United Arab Emirates: Emirati, Singapore: Singaporean,
  Norway: Norwegian, Greece: Greek, Portugal: Portuguese, Ireland: Irish,
  New Zealand: New Zealand, the Philippines: Philippine, Malaysia: Malaysian,
  Bangladesh: Bangladeshi, Ethiopia: Ethiopian, Morocco: Moroccan, Chile: Chilean, Peru: Peruvian,
  Venezuela: Venezuelan, Cuba: Cuban, Iraq: Iraqi, Syria: Syrian, Afghanistan: Afghan,
  Palestine: Palestinian, Qatar: Qatari, Belgium: Belgian, Austria: Austrian, Denmark: Danish,
  Finland: Finnish, Hungary: Hungarian, Czechia: Czech, Romania: Romanian, Ghana: Ghanaian,
  Algeria: Algerian, Kazakhstan: Kazakh, Lebanon: Lebanese, Jordan: Jordanian, Nepal: Nepali,
  Sri Lanka: Sri Lankan, Iceland: Icelandic, Croatia: Croatian, Serbia: Serbian,
  Belarus: Belarusian, Jamaica: Jamaican, Tanzania: Tanzanian, Uganda: Ugandan, Tunisia: Tunisian,
  Libya: Libyan, Sudan: Sudanese, Somalia: Somali, Zimbabwe: Zimbabwean, Senegal: Senegalese,
  Rwanda: Rwandan, Ecuador: Ecuadorian, Bolivia: Bolivian, Uruguay: Uruguayan,
  Paraguay: Paraguayan, Panama: Panamanian, Costa Rica: Costa Rican, Kuwait: Kuwaiti,
  Yemen: Yemeni, Oman: Omani, Myanmar: Burmese, Cambodia: Cambodian, Mongolia: Mongolian,
  Uzbekistan: Uzbek, Bulgaria: Bulgarian, Slovakia: Slovak, Estonia: Estonian, Latvia: Latvian,
  Lithuania: Lithuanian, Slovenia: Slovenian, Luxembourg: Luxembourg, Georgia: Georgian,
  Armenia: Armenian, Azerbaijan: Azerbaijani, the Democratic Republic of the Congo: Congolese,
  Angola: Angolan, Cameroon: Cameroonian, Ivory Coast: Ivorian, Zambia: Zambian,
  Mozambique: Mozambican, Madagascar: Malagasy, Botswana: Botswanan, Namibia: Namibian,
  Mali: Malian, Haiti: Haitian, the Dominican Republic: Dominican, Guatemala: Guatemalan,
  Honduras: Honduran, El Salvador: Salvadoran, Nicaragua: Nicaraguan, Bahrain: Bahraini,
  Cyprus: Cypriot, Malta: Maltese, Albania: Albanian, Bosnia and Herzegovina: Bosnian,
  Kosovo: Kosovar, Moldova: Moldovan, Montenegro: Montenegrin, North Macedonia: Macedonian,
  Laos: Lao, Bhutan: Bhutanese, the Maldives: Maldivian, Fiji: Fijian,
  Papua New Guinea: Papua New Guinean, Monaco: Monegasque, Vatican City: Vatican,
  the Bahamas: Bahamian, Barbados: Barbadian, Trinidad and Tobago: Trinidadian,
  Kyrgyzstan: Kyrgyz, Tajikistan: Tajik, Turkmenistan: Turkmen, Brunei: Bruneian, Niger: Nigerien,
  Chad: Chadian, Burkina Faso: Burkinabe, South Sudan: South Sudanese, Eritrea: Eritrean,
  Liberia: Liberian, Sierra Leone: Sierra Leonean, Malawi: Malawian, Mauritius: Mauritian,
  Gabon: Gabonese, Benin: Beninese, Togo: Togolese, Guinea: Guinean, Mauritania: Mauritanian,
  Burundi: Burundian,
  Scotland: Scottish, Wales: Welsh, Catalonia: Catalan, Bavaria: Bavarian, Tibet: Tibetan,
}
