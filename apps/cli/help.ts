export const PROGRAM_HELP = `
Examples:
  treadlight serve
  treadlight scrape https://gazette.example/town/ferry
  treadlight crawl https://shop.example/kettle --preset product
  treadlight jobs --service http://127.0.0.1:3000

Commands use the service at --service or TREADLIGHT_URL, with the key in TREADLIGHT_API_KEY.
Without one they start their own, on the data folder TREADLIGHT_DATA_DIR (./data).
"treadlight COMMAND --help" lists a command's options.`

export const CRAWL_HELP = `
Examples:
  treadlight crawl https://shop.example/kettle --preset product
  treadlight crawl https://shop.example --follow 'li.product a' --follow 'a[rel=next]' \\
    --field name=h1 --field price:number=.price --extract-from /products/
  treadlight crawl --urls watchlist.csv --preset product --name prices --out prices.csv

A field is NAME[:TYPE][:all]=SOURCE. The types are text, number, date, url, markdown and boolean.
  title=h1                                   the text of the first match
  images:url:all='.gallery img@src'          an attribute of every match
  price:number=schema:Product.offers.price   structured data; also meta:NAME and json:PATH
  case='pattern:Case (\\S+)'                  a regular expression, on any text or PDF

Exit codes: 0 completed, 1 error, 2 bad usage, 3 blocked, 4 failed, 5 cancelled, 130 Ctrl-C.`

export const SCRAPE_HELP = `
Examples:
  treadlight scrape https://gazette.example/town/ferry > ferry.md
  treadlight scrape https://shop.example/kettle --preset product --max-age 1h

With --preset or --field it prints records as JSON lines. Warnings go to stderr.

Exit codes: 0 read, 1 error, 2 bad usage, 3 skipped or blocked, 4 failed or empty, 5 cancelled, 130 Ctrl-C.`

export const EXPORT_HELP = `
Examples:
  treadlight export prices --change changed
  treadlight export 01936c8e-5f00-7a4b-9c1d-2e3f4a5b6c7d --out pages.warc.gz
  treadlight export prices --view records --where 'price<20' --out cheap.xlsx
  treadlight export prices --view changes --from 2026-03-01 --out changes.parquet

Without --view it writes what one job read, as JSONL, CSV or WARC. With it, it writes a table of the
whole series, as JSONL, CSV, Excel or Parquet.`

export const RECORDS_HELP = `
Examples:
  treadlight records prices --where 'price<20' --where availability=InStock --sort -price
  treadlight records prices --state gone --host shop.example
  treadlight records prices --at 2026-03-01 --json

Put quotes around a condition with < or >, which the shell would read itself.`

export const CHANGES_HELP = `
Examples:
  treadlight changes prices --kind changed,gone --from 2026-03-01
  treadlight changes 01936c8e-5f00-7a4b-9c1d-2e3f4a5b6c7d --json`

export const ROBOTS_HELP = `
Examples:
  treadlight robots https://shop.example/basket
  treadlight robots --file robots.txt --agent PriceWatch /basket /products/kettle

Without --file it runs a preflight, which also requests the page if robots.txt allows it.
It exits with 0 if every URL is allowed, and with 3 if one is closed.`

export const KEYGEN_HELP = `
It writes an Ed25519 private key in PEM, which only you can read. docs/signed-requests.md says how to use it.

Example:
  treadlight keygen /etc/treadlight/signing-key.pem`

export const MOVE_HELP = `
Stop the service first. The data folder is left as it was.

Example:
  DATABASE_URL=postgres://treadlight@db.example/treadlight treadlight move-to-postgres`

export const COMPACT_HELP = `
It can be interrupted and run again. With DATABASE_URL, the service may keep running.
Without it, stop the service first. It then needs free space of twice the size of
TREADLIGHT_DATA_DIR, and afterwards the folder's files hold no deleted or erased text.`
