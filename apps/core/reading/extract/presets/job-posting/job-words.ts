/** What job postings say, in the languages most used on the web. Each list is `|`-separated regular expression source. */

import { anyOf } from '../any-of.ts'

/** Matches a text that is one of the phrases and nothing more. */
function oneOf(...lists: string[]): RegExp {
  return new RegExp(`^(?:${lists.join('|').replaceAll("'", "['’]")})[ :?!.…»›→>]*$`, 'iu')
}

export const LABELS = {
  title: oneOf(
    '(?:job|position|post|posting|vacancy|working|role) (?:title|name)|position|vacancy|stellen(?:titel|bezeichnung)|(?:intitulé|titre) d(?:u poste|e l.offre)',
    'poste|puesto|cargo|posizione|functie(?:titel)?|stanowisko|stillingstittel|должность|職種|职位名称',
  ),
  company: oneOf(
    '(?:hiring )?(?:company|employer|organi[sz]ation|institution|agency)(?: name)?|name of (?:the )?(?:company|employer|organi[sz]ation)|organi[sz]ation/company',
    'unternehmen|firma|arbeitgeber(?:in)?|behörde|entreprise|société|employeur|organisme|établissement|empresa|empleador|organismo|azienda|società',
    'bedrijf|werkgever|organisatie|pracodawca|společnost|zaměstnavatel|företag|arbetsgivare|arbe[ji]dsgiver|työnantaja|şirket|компания|работодатель|компанія',
    '会社名|企業名|社名|公司(?:名称|名稱)?|회사명|corporate_fare',
  ),
  location: oneOf(
    '(?:(?:job|work|office|primary|position|posting|vacancy|remote|all) )?location(?:s|\\(s\\))?|place of (?:work|employment)|duty station|based (?:in|at)|where|place|location_on',
    '(?:arbeits|einsatz|stand|dienst)?orte?|lieux?(?: de travail| d.affectation)?|localisation|ubicación|localización|lugar(?: de trabajo)?|localiza[çc]ão|local(?: de trabalho)?',
    'luogo(?: di lavoro)?|sede(?: di lavoro)?|località|(?:werk)?locatie|standplaats|lokalizacja|miejsce pracy|místo (?:výkonu )?práce|plats|arbetsort|(?:arbe[ji]ds)?sted|sijainti',
    'место работы|местоположение|勤務地|工作地[点點]|근무지역?',
  ),
  city: oneOf(
    '(?:job )?(?:city|town)|town/city|stadt|ville|ciudad|localidad|población|cidade|città|plaats|miasto|город|місто',
  ),
  region: oneOf('state|region|province|state ?/ ?province|bundesland|provincia'),
  country: oneOf('(?:job )?country(?: ?/ ?region)?|land|pays|país|paese|kraj|страна'),
  pay: oneOf(
    '(?:(?:annual|yearly|monthly|hourly|base|basic|starting|offered|expected|gross|hiring|posted|minimum|maximum|min|max) ){0,2}(?:salary|pay|wages?|compensation|remuneration)(?: (?:range|rate|scale|band|details|information|offered|from|to|minimum|maximum|min|max)){0,2}',
    '(?:hourly|daily|day) rate|rate of pay|hiring range|(?:min|max)(?:imum)?|(?:grade|band) ?(?:/|and|&) ?salary|salary ?(?:/|and|&) ?(?:grade|benefits)',
    '(?:jahres|monats|brutto)?gehalt|vergütung|(?:stunden)?lohn|salaire|rémunération|sal[aá]rio|sueldo|remunera(?:ción|ção)|retribuci[oó]n|stipendio|retribuzione|ral',
    'salaris(?:indicatie)?|wynagrodzenie|mzda|plat|lön|løn|lønn|palkka|maaş|зарплата|заработная плата|оклад|給与|給料|年収|月給|時給|薪[资資酬]|급여|연봉',
  ),
  type: oneOf(
    '(?:employment|job|contract|position|work|time|appointment|vacancy|employee|role) (?:type|status|term)|type(?: of (?:employment|contract|position|job|appointment))?',
    'employment|contract|commitment|(?:working |work )?(?:hours|pattern|schedule)|full[- ]?(?:time)? ?(?:/|or) ?part[- ]time',
    '(?:anstellungs|beschäftigungs|vertrags)art|arbeitszeit|(?:type|nature) d(?:e |u |.)(?:contrat|emploi|poste)|contrat|temps de travail|tipo de (?:contrato|empleo|puesto|vaga)|contrato|jornada(?: laboral)?',
    '(?:tipo di )?contratto|dienstverband|rodzaj umowy|wymiar (?:etatu|pracy)|omfattning|anställningsform|ansettelsesform|(?:тип )?занятост[ьи]|雇用形態|工作性质|고용형태',
  ),
  workplace: oneOf(
    'work(?:place|ing)?(?: (?:mode|model|arrangement|setting|place|style))?|(?:workplace|location|remote|work location) (?:type|status)',
    'arbeitsmodell|mode de travail|modalidad(?:e| de trabajo)?|modalità di lavoro|tryb pracy|формат работы',
  ),
  remote: oneOf('(?:fully )?remote(?: (?:job|work|position|role))?|télétravail|teletrabajo'),
  posted: oneOf(
    '(?:date |job |first )?(?:posted|published|advertised|listed)(?: on| date| at)?|(?:posting|post|publication|publish|opening|open)(?: start)? date|placed on|date of (?:posting|publication)',
    'veröffentlicht(?: am)?|online seit|veröffentlichungsdatum|(?:publiée?|mise? en ligne)(?: le)?|date de (?:publication|parution)|publicad[oa](?: el| em)?|fecha de publicación|data de publicação',
    'pubblicato(?: il)?|data di pubblicazione|(?:geplaatst|gepubliceerd)(?: op)?|opublikowano|publicerad|(?:вакансия )?опубликован[оа]|дата публикации|掲載日|发布(?:日期|时间)',
  ),
  closes: oneOf(
    '(?:the )?(?:(?:applications?|job|advert|posting|vacancy) )?(?:clos(?:es?|ing)|deadline|expires|expiry|expiration)(?: date)?(?: for applications?)?(?: on| is)?',
    'apply (?:by|before)|(?:valid|open) (?:through|until)|(?:posting|application) end date|last (?:application date|date to apply)',
    'bewerbungs(?:frist|schluss|ende)|bewerben bis|date limite(?: de candidature)?|date de clôture|fecha (?:límite|de cierre)|inscrições até|(?:data di )?scadenza|sluitingsdatum|reageren (?:tot|voor)',
    'ważna do|termin składania ofert|sista ansökningsdag|søknadsfrist|ansøgningsfrist|応募締切|截止日期|마감일',
  ),
}

/** In a sentence, before the last day to apply. */
export const CLOSING_PHRASE = anyOf(
  '(?:closing date|application deadline|deadline for applications?)(?: for [a-z ]{3,30}?)? (?:is|will be)|applications? (?:will )?closes?|apply (?:by|before|no later than)',
  'applications (?:must|should) be (?:received|submitted) (?:by|before|no later than)|bewerbung(?:en|sunterlagen)? [^.]{0,60}?bis(?: spätestens)?(?: zum)?|candidatures? [^.]{0,40}?avant le',
)

/** Headings of the parts of a description, by their opening words. */
export const SECTION_HEADING = new RegExp(
  `^(?:${[
    '(?:(?:key|main|job|your|essential|primary|minimum|basic|preferred|required|desired) )*(?:responsibilities|duties|qualifications|requirements|tasks|skills (?:and|&) experience)',
    "(?:job|role|position) (?:description|summary|overview|purpose)|about (?:you|(?:the|this) (?:role|job|position|opportunity))|(?:the|your) (?:role|profile|mission)$|person specification|how to apply|who you are|what you(?:'ll| will) (?:do|be doing|need|bring)|what you bring|(?:what )?we offer|wh(?:at|o) we(?:'re| are) looking for",
    '(?:ihre?|deine?) (?:aufgaben|profil|qualifikation)|aufgaben|anforderungen|(?:was )?wir bieten|stellenbeschreibung|das bring(?:st du|en sie) mit',
    "(?:vos |tes |les )?missions|(?:votre|ton) profil|profil recherché|descripti(?:on|f) d(?:u poste|e l'offre)|responsabilit[éà]|requisit[oi]s?\\b|funciones|responsabilidades|(?:se ofrece|ofrecemos|oferecemos|offriamo)",
    'descrip?[cç][ií]?[óã][no] d[ea]l? (?:puesto|empleo|vaga|la oferta)|functie-?(?:omschrijving|eisen)|wat (?:ga je doen|wij bieden)|wij bieden|wymagania|(?:zakres )?obowiązk|oferujemy|požadujeme|nabízíme',
    "arbetsuppgifter|arbeidsoppgaver|kvalifika[ts]|обязанности|требования|условия|вимоги|обов'язки|仕事内容|応募資格|岗位职责|任职要求|职位描述|工作內容|담당업무|자격요건",
  ]
    .join('|')
    .replaceAll("'", "['’]")})`,
  'iu',
)

export const APPLY = oneOf(
  "(?:easy |quick )?apply(?: (?:now|here|online|today|(?:for|to|on|with|via) .{2,30}))?|submit (?:your |an )?application|i'm interested|(?:jetzt |hier )?(?:online )?bewerben",
  '(?:je )?postule[rz]?(?: .{2,25})?|candidater|inscr[ií]b[ei]r?[mts]e(?: .{2,25})?|postular(?:me|se)?|candidat(?:ar|e)-[sm]e|candidati(?: ora)?|(?:direct )?solliciteer(?: nu| direct)?|solliciteren',
  'aplikuj(?: teraz)?|ansök(?: nu| här)?|søk (?:på )?stillingen|откликнуться|відгукнутися|応募する|申请职位|지원하기',
)

/** How an employer speaks to applicants. */
export const RECRUITING = anyOf(
  "(?:we are|we['’]re|is) (?:currently |now )?(?:looking for an?|seeking|hiring|recruiting)|(?:ideal|successful) (?:candidate|applicant)|equal opportunity employer|years of (?:\\w+ )?experience|applications are invited|(?:send|submit) (?:us )?(?:your|a) (?:cv|resume)",
  'wir suchen|suchen wir|ihre bewerbung|nous recherchons|recrute|buscamos|se busca|se necesita|procuramos|cerchiamo|wij zoeken|poszukujemy|vi söker|мы ищем|требуется',
)

const JOBS =
  'jobs|careers?|vacancies|openings|positions|opportunities|karriere|stellen(?:angebote|markt|anzeigen)|jobbörse|emplois|carrières?|offres d.emploi|recrutement|empleos|ofertas de (?:empleo|trabajo)|vagas|carreiras|offerte di lavoro|lavora con noi|vacatures|oferty pracy|kariera|lediga jobb|вакансии|採用情報'

/** The word is in the address or title of a site's job pages. */
export const JOB_WORD = anyOf(
  JOBS,
  'job|viewjob|apply|work[- ](?:with|for)[- ]us|join[- ]us|vacancy|recruit\\w*|employment|stellen?\\w*|emploi|empleo|trabajo|vaga|lavoro|vacature|praca|jobb|stilling|вакансия|求人|招聘|채용',
)

/** The heading of a list of postings, or of a site's job pages. */
export const LIST_HEADING = oneOf(
  `(?:.{1,40} )?(?:${JOBS.replace('careers?', 'careers')}|open roles|offene stellen)(?: (?:at|in|near|for|with|bei|chez|à|en|em|bij|found|available)\\b.{0,60}| ?\\(\\d+\\))?`,
  'career|(?:career|job) (?:cent(?:er|re)|portal|site|board|search|listings?)|search results|(?:join|work (?:with|for)) (?:us|our team)|werken bij .{1,40}',
)

/** A heading that could stand above any posting. */
export const PLAIN_HEADING = oneOf(
  '(?:job|vacancy|position|posting) ?(?:details?|information|posting|advert|opening|offer|application)?|(?:company )?description|details|overview|summary|benefits|about .{1,40}|(?:we(?:.re| are)|now) hiring|home|menu|search|sign in|log ?in',
  'stellen(?:angebot|anzeige|ausschreibung|details)|offre d.emploi|détail de l.offre|oferta de (?:empleo|trabajo)|vacature|вакансия',
)

export const OTHER_JOBS = oneOf(
  '(?:(?:see|view|browse|explore|our) )?(?:similar|related|other|more|recommended|recent|latest|featured|suggested|popular) (?:[a-z]+ )?(?:jobs?|vacancies|positions|roles|openings|opportunities|searches)\\b.{0,50}',
  'people also .{3,20}|(?:jobs )?you (?:may|might) (?:also )?(?:like|be interested in).{0,20}|(?:ähnliche|weitere) (?:jobs|stellen).{0,40}|(?:offres|emplois) similaires|(?:d.)?autres offres.{0,40}',
  '(?:ofertas|empleos|vagas) (?:similares|relacionad[oa]s|semelhantes)|(?:offerte|annunci) simili|(?:vergelijkbare|andere|gerelateerde) vacatures|podobne oferty.{0,10}|liknande jobb|похожие вакансии',
)

export const BACK_TO_JOBS = oneOf(
  `\\W*(?:back to|(?:view |see )?all|alle|toutes les|zurück zu[rm]?) .{0,12}(?:${JOBS})`,
)

/** What a job board offers, and an employer's own site does not. */
export const BOARD_LINK = oneOf(
  '\\W*(?:\\w+ ?[/?] ?)?(?:post|advertise|submit|add) (?:a |an |your )?(?:free )?(?:jobs?|ad|vacancy|listing).{0,12}|(?:for )?(?:employers|recruiters)|(?:employer|recruiter) (?:log ?in|sign in)|(?:browse )?companies|company reviews',
  'für arbeitgeber|(?:stellen)?anzeige (?:schalten|aufgeben)|(?:publier|déposer) une (?:offre|annonce)|(?:espace|accès) recruteurs?|publicar? (?:una? )?(?:oferta|empleo|vaga|an[uú]ncio)s?|pubblica (?:un )?annuncio',
  '(?:voor )?werkgevers|vacature plaatsen|dodaj ogłoszenie|dla pracodawców|работодателям|разместить вакансию',
)

/** The address of a company's page on a job board. */
export const COMPANY_LINK =
  /\/(?:company|companies|cmp|employers?|organi[sz]ations?|empresas?|entreprises?|unternehmen|firma)\/[^/?#]+\/?(?:$|[?#])/i

/** Common in the names of jobs. It only helps to choose between two texts. */
export const ROLE_WORD = anyOf(
  'engineer|developer|manager|director|analyst|assistant|associate|specialist|officer|designer|planner|coordinator|consultant|technician|administrator|representative|executive|scientist|architect|supervisor|operator|advis[eo]r',
  'nurse|teacher|professor|lecturer|researcher|fellow|driver|mechanic|electrician|therapist|clerk|accountant|worker|intern|senior|junior|lead|head of|[mwfh] ?/ ?[mwfh]',
)

/** Common in the names of employers. */
export const ORGANISATION = anyOf(
  'inc|llc|llp|ltd|limited|plc|corp|corporation|gmbh|ag|kg|sas|sarl|s\\.?r\\.?l|s\\.p\\.a|s\\.[al]|b\\.?v|pty|ltda|ооо|株式会社|有限公司',
  'universit\\p{L}+|college|council|hospital|institute?|foundation|(?:city|county|ministry) of|department for|public schools|school district|bank|credit union',
)

export const PAY_WORD = anyOf(
  'salary|salaries|(?<!(?:customers|clients|users|members|they|to) )pay|pays|paying|wages?|compensation|remuneration|(?:hourly|daily|day|starting) rate|(?:base|hiring|annual|hourly) range|range for this',
  '[a-zäöüß]*gehalt|vergütung|[a-zäöüß]*lohn|salaire|rémunération|sal[aá]ri[oa]l?|sueldo|remunera(?:ción|ção)|stipendio|retribuzione|ral|[a-zäöüß]*salaris|wynagrodzenie|mzda|lön|lønn?|зарплата|заработная плата|оклад|給与|年収|月給|時給|月薪|年薪|연봉',
)

/** Money that is not the job's pay. */
export const OTHER_MONEY = anyOf(
  'bonus(?:es)?|sign(?:ing|-on| on)|referral|relocation|allowances?|stipend|budgets?|reimburse\\p{L}*|tuition|match(?:ing)?|pension|insurance|vouchers?|discounts?|credits?|fees?|differential|premium|commissions?|equity|ote|weighting|supplement',
  'average|median|raised|funding|funded|revenues?|turnover|valuation|valued|sales|arr|assets|invest\\p{L}*|grants?|worth|quota|deals?|donat\\p{L}*|per diem|towards?|contribut\\p{L}*|costs?',
  '[a-zäöüß]*prämie|[a-zäöüß]*zuschuss|[a-zäöüß]*zulage|umsatz|primes?|chiffre d.affaires|tickets?|bono|facturación|vale|fatturato|omzet|[a-zäöüß]*vergoeding|премия|бонус',
)

export const REMOTE = anyOf(
  'remote(?:ly)?(?! (?:sens|supp|mon|site|area))|telecommute|work from (?:home|anywhere)|home[- ]based|wfh|télétravail (?:total|complet)|100 ?% (?:télétravail|home ?office)|remot[oa]|teletrabajo|zdaln[ai]e?|удал[её]нн\\p{L}+|віддален\\p{L}+|フルリモート|远程',
)

export const NOT_REMOTE = anyOf(
  'hybride?|h[ií]brid[oa]|ibrido|hybrydow[ay]|гибрид\\p{L}*|on[- _]?site|in[- ](?:office|person)|office[- ]based|vor ort|sur site|pr[eé]sen[ct]i[ae]l|stacjonarna',
  '(?:no|not|non|partial(?:ly)?|partly|some|occasional|temporarily|teilweise)[- ](?:fully )?remote',
)

/** schema.org's names for kinds of employment. */
export const EMPLOYMENT_TYPES: [string, RegExp][] = [
  [
    'FULL_TIME',
    anyOf(
      'full[-_ ]?time|full(?=[- ]*(?:/|or|and|&) ?part[- ]?time)|vollzeit|voll(?=- (?:oder|und) teilzeit)|temps (?:plein|complet)|(?:tiempo|jornada) complet[oa]|tempo (?:pieno|integral)|voltijds?|pełny etat|plný úvazek|heltid|fuldtid|полная занятость|повна зайнятість|全职|全職|フルタイム',
    ),
  ],
  [
    'PART_TIME',
    anyOf(
      'part[-_ ]?time|teilzeit|temps partiel|(?:tiempo|tempo|jornada) par[cz]iale?|media jornada|medio tiempo|meio período|deeltijds?|(?:część|niepełny) etatu?|deltid|(?:частичная|неполная) занятость|兼职|兼職|パート|アルバイト',
    ),
  ],
  [
    'CONTRACTOR',
    anyOf(
      'contractor|^contract(?: to hire| role| position)?$|freelancer?|freiberuflich|freie mitarbeit|autónomo|業務委託',
    ),
  ],
  [
    'TEMPORARY',
    anyOf(
      'temporary|temp|fixed[-_ ]term|seasonal|befristet|cdd|intérim|temporaire|temporal|temporário|tempo determinato|tijdelijk|vikariat|временная',
    ),
  ],
  [
    'INTERN',
    anyOf(
      'intern(?:ship)?|praktikum|^stage$|stagiaire|prácticas|estágio|tirocinio|staż|стажировка|实习|インターン',
    ),
  ],
  ['VOLUNTEER', anyOf('volunteer|voluntary|ehrenamt(?:lich)?|bénévolat')],
  ['PER_DIEM', anyOf('per[-_ ]?diem')],
  ['OTHER', /^other$/i],
]

/** Kinds of employment that schema.org has no name for. */
export const OTHER_EMPLOYMENT = anyOf(
  'permanent|regular|casual|apprenticeship|festanstellung|feste anstellung|unbefristet|ausbildung|minijob|werkstudent|cdi|alternance|indefinido|efetivo|tempo indeterminato|vast|umowa o pracę|tillsvidare|正社員|契約社員|정규직',
)
