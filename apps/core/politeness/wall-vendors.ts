import { REDIRECT_STATUSES } from './pace.ts'

// Only what a vendor sends in place of a page belongs here. Its sensor scripts, cookies and `Server`
// header come with every ordinary page of a protected site, and prove nothing.

interface VendorHeader {
  vendor: string
  name: string
  value: RegExp
  /** Set if the header also comes with ordinary pages. */
  statuses?: number[]
}

export const VENDOR_HEADERS: VendorHeader[] = [
  { vendor: 'Cloudflare', name: 'cf-mitigated', value: /challenge/i },
  { vendor: 'AWS WAF', name: 'x-amzn-waf-action', value: /challenge|captcha/i },
  { vendor: 'Vercel', name: 'x-vercel-mitigated', value: /challenge|deny/i },
  { vendor: 'SiteGround', name: 'sg-captcha', value: /challenge/i },
  { vendor: 'Alibaba', name: 'bxpunish', value: /^1$/ },
  { vendor: 'Sucuri', name: 'x-sucuri-block', value: /./, statuses: [403] },
  { vendor: 'DataDome', name: 'x-dd-b', value: /./, statuses: [401, 403] },
  { vendor: 'Kasada', name: 'x-kpsdk-ct', value: /./, statuses: [403, 429] },
  {
    vendor: 'Radware',
    name: 'location',
    value: /^https?:\/\/validate\.perfdrive\.com\//i,
    statuses: REDIRECT_STATUSES,
  },
  {
    vendor: 'Alibaba',
    name: 'location',
    value: /^[^?]{0,2000}\/_____tmd_____\/punish/,
    statuses: REDIRECT_STATUSES,
  },
]

// No pattern below may repeat without a bound. docs/walls.md names the source of each.

/** Looked for in a page that has little text, and in JSON that comes with an error status. */
export const VENDOR_MARKUP: Record<string, RegExp> = {
  // People paste links with the tokens of Cloudflare and Akamai in them, so those count only in their places.
  Cloudflare:
    /_cf_chl_opt|\/challenge-platform\/[\w/]{0,12}orchestrate\/(?:chl_page|jsch|managed|captcha)\/|cf-browser-verification|challenge-form[^<>]{0,300}__cf_chl_|\/cdn-cgi\/l\/chk_(?:jschl|captcha)|cf-error-code["']?>10(?:0[5-9]|1[02]|20)|data-translate=["']block_headline/,
  Akamai:
    /sec-if-cpt-container|id=["']?sec-cpt-if|\/_sec\/cp_challenge\/ak-challenge|content=["']\d{1,3}; ?(?:URL|url)=[^<>]{0,300}[?&;]bm-verify=/,
  'AWS WAF': /window\.gokuProps|AwsWafIntegration\.checkForceRefresh/,
  DataDome:
    /captcha-delivery\.com\\?\/(?:captcha|interstitial|[ci]\.js)|host['"]: ?['"]geo\.captcha-delivery\.com/,
  HUMAN:
    /id=["']?px-captcha|captcha\.px-(?:cdn|cloud)\.net\\?\/\w{1,20}\\?\/captcha\.js|"blockScript": ?"[^"]{0,200}captcha/,
  Imperva:
    /_Incapsula_Resource\?(?:[CS]WUDNSAI|incident_id)|distil_r_(?:captcha|blocked)|_Incapsula_Resource\?SWJIYLWA[^>]{0,200}>\s{0,20}<\/script>\s{0,20}<body>\s{0,20}<\/body>/,
  Imunify360: /id=["']wsidchk-form/,
  Alibaba: /_____tmd_____\\?\/punish\?x5secdata=\w|\/sufei-punish\/|name=["']aliyun_?waf_/,
  Sucuri: /sucuri_cloudproxy_js|sucuri[-_]firewall[-_]block\.css/,
  Anubis: /id=["']?anubis_challenge/,
  'DDoS-Guard': /\/\.well-known\/ddos-guard\/(?:js-challenge|ddg-captcha-page)/,
  SiteGround: /\/\.well-known\/sgcaptcha\//,
  Hostinger: /\/hcdn-cgi\/jschallenge/,
  SafeLine: /\/\.safeline\/challenge\//,
  Radware: /captcha\.perfdrive\.com\/captcha-public\//,
  Fastly:
    /\/_fs-ch-\w{1,40}\/assets\/styles\.css|<title>Client Challenge<\/title>.{0,1000}(?:\/_fs-ch-|JavaScript is disabled|required part of this site)/s,
  Vercel: /<title>Vercel Security Checkpoint<\/title>/,
  "nginx's testcookie module": /toHex\(slowAES\.decrypt\(/,
}

const F5_SCRIPT = /window\[["'](?:bobcmn|failureConfig)["']\]/

/** Either half is also found on ordinary pages, so a page that has little text needs both. */
export const VENDOR_PAIRS: [vendor: string, RegExp, RegExp][] = [
  ['F5', F5_SCRIPT, /id=["']ans["'].{0,400}id=["']jar["']|<noscript>.{0,200}Your support ID is/s],
  ['Alibaba', /\/\/errors\.aliyun\.com\//, /request has been blocked|访问被阻断/],
  ['Imunify360', /["']wsidchk["']/, /<title>One moment, please/],
]

/** These may also be added to a site's own pages, so they count only on a page that has nothing of its own. */
export const VENDOR_SCRIPTS: Record<string, RegExp> = {
  F5: /window\[["']failureConfig["']\]/,
  Alibaba: /_____tmd_____\\?\/punish|acw_sc__v2|var arg1 ?= ?["'][\dA-F]{40}/,
  Akamai: /\/_sec\/cp_challenge\/sec-cpt-int/,
  Qrator: /\/__qrator\/qauth/,
  Reblaze: /window\.rbzns ?=/,
}

/** The scripts that come with those. Any other script is the site's own. */
export const COMPANION_SCRIPT = /\/TS(?:PD|bd)\/|\/_sec\/cp_challenge\/|\/__qrator\/|\bac(?:_v\d)?\.lib\.js/

/** Refusals in JSON, whatever their status. Data may quote the same words, but not in these top-level keys. */
export const VENDOR_JSON: { vendor: string; key: string; value: RegExp; isFirstKey?: true }[] = [
  { vendor: 'Imunify360', key: 'message', value: /^"Access denied by Imunify360/, isFirstKey: true },
  { vendor: 'Alibaba', key: 'ret', value: /^\["(?:FAIL_SYS_USER_VALIDATE|RGV587_ERROR)/ },
  { vendor: 'Alibaba', key: 'rgv587_flag', value: /^"sm"$/ },
]

/** The id of a `<meta>` and an attribute of `<body>`. Only together do they mark Queue-it's waiting room. */
export const QUEUE_IT = { metaId: 'queue-it_log', bodyAttribute: 'data-pageid' }
