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
  { vendor: 'AWS WAF', name: 'x-amzn-waf-action', value: /challenge|captcha|block/i },
  { vendor: 'Vercel', name: 'x-vercel-mitigated', value: /challenge|deny/i },
  { vendor: 'SiteGround', name: 'sg-captcha', value: /challenge/i },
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
    vendor: 'DataDome',
    name: 'location',
    value: /^https?:\/\/\w+\.captcha-delivery\.com\//i,
    statuses: REDIRECT_STATUSES,
  },
]

/** Each is looked for only in a page that has little text. No pattern may repeat without a bound. */
export const VENDOR_MARKUP: Record<string, RegExp> = {
  Cloudflare:
    /_cf_chl_opt|\/challenge-platform\/[\w/]{0,12}orchestrate\/(?:chl_page|jsch|managed|captcha)\/|cf-browser-verification|__cf_chl_(?:jschl|captcha|f)_tk|\/cdn-cgi\/l\/chk_(?:jschl|captcha)|cf-error-code["']?>10(?:0[5-9]|1[02]|20)|data-translate=["']block_headline/,
  'AWS WAF': /window\.gokuProps|AwsWafIntegration\.checkForceRefresh/,
  Akamai: /sec-if-cpt-container|\/_sec\/cp_challenge\/|[?&]bm-verify=/,
  DataDome:
    /captcha-delivery\.com\\?\/(?:captcha|interstitial|[ci]\.js)|host['"]: ?['"]geo\.captcha-delivery\.com/,
  HUMAN: /id=["']?px-captcha|captcha\.px-(?:cdn|cloud)\.net\/|"blockScript":/,
  Imperva:
    /_Incapsula_Resource\?(?:[CS]WUDNSAI|incident_id)|distil_r_(?:captcha|blocked)|_Incapsula_Resource\?SWJIYLWA[^>]{0,200}>\s{0,20}<\/script>\s{0,20}<body>\s{0,20}<\/body>/,
  Sucuri: /sucuri_cloudproxy_js|sucuri\.net\/[\w/-]{0,40}block/,
  Anubis: /id=["']?anubis_challenge/,
  'DDoS-Guard': /\/\.well-known\/ddos-guard\/(?:js-challenge|ddos-captcha)/,
  SiteGround: /\/\.well-known\/sgcaptcha\//,
  Radware: /captcha\.perfdrive\.com\//,
  Fastly: /<title>Client Challenge<\/title>/,
  Vercel: /<title>Vercel Security Checkpoint<\/title>/,
}
