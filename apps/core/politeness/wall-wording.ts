// What walls say, in English, German, French, Spanish, Portuguese, Italian, Dutch, Polish, Turkish,
// Russian, Chinese, Japanese, Korean and Arabic. Matched against lower-case text.

export function anyOf(...sources: string[]): RegExp {
  return new RegExp(sources.join('|'))
}

export interface Wording {
  /** Finishes the sentence "The page has little on it but …". */
  evidence: string
  pattern: RegExp
}

/** Sentences that address the visitor, and that a page has no other reason to say. */
export const STATEMENTS: Wording[] = [
  {
    evidence: 'a check that the visitor is human',
    pattern: anyOf(
      "(?:verify|verifying|confirm|prove|make sure|making sure|check|checking|show us|let us know) (?:that |if )?you(?:'re| are) (?:an? )?(?:human|real person|not an? (?:ro)?bot)",
      'checking (?:your browser|if the site connection is secure)|verifying your browser|made us think you (?:were|are) a bot',
      '(?:complete|solve|pass) (?:the|this) (?:security check|captcha|challenge)(?: below)? to (?:access|continue|proceed)',
      'dass (?:sie|du) (?:ein mensch|kein (?:roboter|bot))',
      "que vous (?:êtes (?:bien )?(?:un )?(?:être )?humain|n'êtes pas un robot)",
      'que (?:usted )?(?:(?:eres|es) (?:un )?(?:ser )?humano|no (?:eres|es) un robot)',
      '(?:que|se) (?:você )?(?:é (?:um )?(?:ser )?humano|não é um robô)',
      '(?:che sei|di essere) (?:un )?(?:essere )?umano|(?:che non sei|di non essere) un robot',
      'dat (?:u|je) (?:een mens|geen robot)|że (?:jesteś człowiekiem|nie jesteś robotem)',
      'insan olduğunuzu|robot olmadığınızı|что вы (?:не робот|человек)|вы, а не робот',
      '[您你]是(?:否是)?(?:真人|人类|人類)|[您你]不是(?:机器人|機器人)|完成(?:下方|以下|安全)?(?:验证|驗證)',
      '人間であることを(?:確認|証明)|ロボットではないこと|사람인지 확인|로봇이 아님을|أنك (?:إنسان|لست روبوت)',
    ),
  },
  {
    evidence: 'a notice of unusual traffic',
    pattern: anyOf(
      '(?:unusual|suspicious|automated|abnormal) (?:traffic|activity|requests|queries|behaviou?r) (?:coming |originating )?(?:from|on) (?:your|this) (?:computer|network|ip|device|browser|connection|address)',
      "(?:we|we've|we have|systems? ha(?:s|ve)) (?:detected|noticed) (?:some )?(?:unusual|suspicious|automated) (?:traffic|requests)",
      'may be sending automated (?:queries|requests)|you are using automation tools',
      'ungewöhnlichen datenverkehr|trafic (?:exceptionnel|inhabituel) (?:sur|provenant de) votre',
      'tráfico inusual (?:procedente |proveniente )?(?:de|desde|en) [ts]u|tráfego incomum (?:na|da|em|de) sua',
      'traffico (?:insolito|anomalo) proveniente|ongebruikelijk verkeer van|nietypowy ruch pochodzący',
      'подозрительный трафик, исходящий|похожи на автоматические|网络中存在异常流量|通常と異なるトラフィック|비정상적인 트래픽',
    ),
  },
  {
    evidence: 'a notice that the visitor is blocked',
    pattern: anyOf(
      "(?:you(?: have|'ve)|your (?:ip|ip address|request|access)(?: \\S{1,45})? (?:has|was|is))(?: been)? (?:temporarily |permanently )?(?:blocked|banned|blacklisted)",
      'has banned (?:your|the) |your access to this site has been limited|incapsula incident id',
      'the requested url was rejected\\. please consult|automated access (?:is|has been) (?:denied|blocked)',
      'ihre ip(?:-adresse)? wurde (?:gesperrt|blockiert)|(?:vous avez|votre (?:adresse )?ip a) été bloqué',
      'ip ha sido bloquead|ip foi bloquead|ip è stato bloccato|ваш ip(?:-адрес)? (?:был )?заблокирован',
    ),
  },
]

// The next three could as well be the name of a book, so the rest of the page has to agree with them.

export const CHECK_LABEL = anyOf(
  "are you (?:a )?(?:human|robot|bot)\\b|robot or human|(?:i'm|i am) not a robot|(?:human|bot|robot) (?:verification|check)\\b",
  'unusual traffic|pardon our interruption|please (?:complete|solve) (?:the|this) captcha|(?:type|enter) the characters (?:you see|shown|below)',
  'kein roboter|sind sie ein mensch|pas un robot|êtes-vous un (?:robot|humain)|no soy un robot|eres un robot',
  'não sou um robô|non sono un robot|geen robot|nie jestem robotem|robot değilim|не робот',
  '人机验证|人機驗證|安全验证|安全驗證|ロボットではありません|로봇이 아닙니다',
)

export const DENIAL_LABEL = anyOf(
  'access (?:to this (?:page|site|website) has been )?(?:denied|blocked)|request (?:blocked|rejected)',
  'zugriff verweigert|accès refusé|acceso denegado|acesso negado|accesso negato|toegang geweigerd',
  'odmowa dostępu|erişim (?:engellendi|reddedildi)|доступ (?:запрещ[её]н|ограничен)',
  '访问被拒绝|拒绝访问|存取被拒|アクセスが拒否|접근이 거부|액세스가 거부|تم رفض الوصول',
)

/** These count only beside a captcha: an app that is loading says the same. */
export const WEAK_LABEL = anyOf(
  'captcha|security (?:check|verification)|verification required|just a moment|one more step|attention required',
  'sicherheits(?:über)?prüfung|vérification de sécurité|verificación de seguridad|verificação de segurança',
  'controllo di sicurezza|проверка безопасности|セキュリティ(?:チェック|確認)|보안 확인',
)

/** Words of the explanations and reference numbers that stand around a wall's headline. */
export const EXPLANATION = anyOf(
  '\\bip\\b|\\bid\\b|reference|incident|permission|blocked|\\bbots?\\b|automat|firewall|administrator|\\berror\\b|\\b40[35]\\b',
  'browser|javascript|cookies|network|server|security|verif|vérif|captcha|continu|try again|support|request|https?://',
  'berechtigung|gesperrt|fortfahren|navigateur|autoris|navegador|permis|bloqu|blocc|браузер|запрос|провер',
  '验证|驗證|网络|重试|权限|確認|権限|확인|권한',
)

/** An explanation speaks to the visitor or quotes a reference. An article on the same subject does neither. */
export const TO_THE_VISITOR = anyOf(
  '\\b(?:you|your|please|we|our|sie|ihre?|bitte|vous|votre|veuillez|usted|su|tu|você|sua|seu|tuo|uw)\\b',
  '\\b(?:ip|id|reference|incident|error|403|administrator)\\b|https?://|ваш|вы |пожалуйста|[请請您你]|ください|세요',
)

/** "How to prove you are human" is an article about walls, not a wall. */
export const ABOUT_A_WALL =
  /^[¿"“]?(?:why|how|what|when|warum|wie|pourquoi|comment|por qu[eé]|c[oó]mo|perché) /

/** "Access denied" for another reason than who is asking: a login, a web server's stock page, a fault. */
export const ORDINARY_DENIAL = anyOf(
  '\\b(?:log|sign)(?:ged|ed)?[ -]?in\\b|members|subscri|credentials|not authori[sz]ed to (?:access|view) this page',
  'anmeld|angemeldet|connecte[rz]|iniciar? sesión|faça login|войдите|登录|ログイン|로그인',
  '^40[13] - |denied for user|rate.limit|too many requests',
)

export const SALE = anyOf(
  '[$€£¥₹₽] ?\\d|\\d ?(?:[€£₽円元원]|(?:eur|usd|gbp|chf|kr)\\b|zł|руб)',
  'add to (?:cart|basket|bag)|in stock|warenkorb|au panier|al carrito|ao carrinho|al carrello',
)
