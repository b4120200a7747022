import { Command } from 'commander'
import { EXPORT_FORMATS } from '../core/exports/formats.ts'
import { JOB_STATUSES } from '../core/jobs/outcomes.ts'
import { PURPOSES } from '../core/jobs/spec.ts'
import { KEY_SCOPES, PRESETS, PRODUCT_EXTRAS } from '../core/reading/extract/rules.ts'
import { VERSION } from '../core/package-root.ts'
import {
  COMPACT_HELP,
  CRAWL_HELP,
  EXPORT_HELP,
  KEYGEN_HELP,
  MOVE_HELP,
  PROGRAM_HELP,
  ROBOTS_HELP,
  SCRAPE_HELP,
} from './help.ts'
import { action, choice, collect, seconds, serviceOption, wholeNumber } from './options.ts'
import { endingsOf, FORMATS, type Format } from './output/formats.ts'
import { addReport } from './report-program.ts'
import { addSeriesCommands, withViews } from './series-program.ts'

const ROLES = [
  ['serve', 'Run the API, the dashboard and a worker in one process.'],
  ['api', 'Run the API and the dashboard, on Postgres and Redis.'],
  ['worker', 'Run a worker, on Postgres and Redis.'],
] as const

function withOutput(command: Command, formats: readonly Format[]): Command {
  return command
    .option('-o, --out <file>', `write to a ${endingsOf(formats)} file instead of stdout`)
    .addOption(choice('--format <format>', 'default: by the name of --out, else jsonl', formats))
    .addOption(serviceOption())
}

/** How a page is fetched, and what is read from it. */
function withPageOptions(command: Command): Command {
  return command
    .option('--render', 'run each page in Chromium')
    .option('--wait-for <selector>', 'render, and wait for this element')
    .addOption(choice('--purpose <purpose>', 'what the data is for', PURPOSES))
    .option(
      '--max-age <time>',
      'read a page from its snapshot if that is newer than this, such as 1h',
      seconds,
    )
    .optionsGroup('What to keep:')
    .addOption(choice('--preset <name>', 'a ready set of fields', PRESETS))
    .option('--variants', 'with --preset product: a record for each variant')
    .option('--extra <field>', `with it too: ${PRODUCT_EXTRAS.join(', ')}; repeatable`, collect)
    .option('--omit <selector>', 'read fields as if its matches were not there; repeatable', collect)
    .option('--field <name=selector>', 'a field to read; repeatable', collect)
    .option('--each <selector>', 'one record for each match, as on a listing')
    .option('--locale <tag>', 'how to read numbers and dates, such as de-DE')
}

function addCrawl(program: Command): void {
  const command = program
    .command('crawl')
    .description('Crawl URLs, and print their records as JSON lines.')
    .argument('[url...]', 'where to start')
    .optionsGroup('What to crawl:')
    .option('--urls <file>', 'a text or CSV file of URLs, or - for stdin', collect)
    .option('--url-column <name>', "the file's column of URLs, by name or number, if it has several")
    .option('--job <file>', 'a job as JSON, for search forms, inputs and any other option')
    .option('--follow [selector]', 'follow every link, or those that match; repeatable', collect)
    .option('--paginate [selector]', "go through a listing's pages, by rel=next or by the link that matches")
    .option('--page-param <name>', 'go through them by counting up this parameter')
    .option('--sitemaps', "also take URLs from the site's sitemaps")
    .option('--include <pattern>', 'found URLs must match, as in /products/; repeatable', collect)
    .option('--exclude <pattern>', 'found URLs must not match; repeatable', collect)
  withPageOptions(command)
    .option('--key <field>', 'the field that identifies a record between runs')
    .addOption(choice('--key-scope <scope>', 'where --key is unique (default: host)', KEY_SCOPES))
    .option('--extract-from <pattern>', 'read fields only from matching paths; repeatable', collect)
    .option('--name <name>', 'a label; runs with one name are compared with each other')
    .optionsGroup('Caps and pace:')
    .option('--max-pages <n>', 'the most pages to request', wholeNumber(1))
    .option('--max-pages-per-host <n>', 'default: --max-pages, else 1,000', wholeNumber(1))
    .option('--max-depth <n>', 'the most links from a start URL', wholeNumber(0))
    .option('--max-duration <time>', 'such as 90s, 15m or 2h', seconds)
    .option('--delay-ms <n>', "a longer pause than the service's floor", wholeNumber(0))
    .optionsGroup('Options:')
  withOutput(command, EXPORT_FORMATS)
    .addHelpText('after', CRAWL_HELP)
    .action(action(async () => (await import('./commands/crawl.ts')).crawl))
}

function addScrape(program: Command): void {
  const command = program
    .command('scrape')
    .description('Read one page now, and print its main content as Markdown.')
    .argument('<url>', 'the page')
    .optionsGroup('How to fetch it:')
  withPageOptions(command)
    .optionsGroup('Options:')
    .option('--json', "print the page's whole row")
    .option('-o, --out <file>', 'write to a file instead of stdout')
    .addOption(serviceOption())
    .addHelpText('after', SCRAPE_HELP)
    .action(action(async () => (await import('./commands/scrape.ts')).scrape))
}

function addJobs(program: Command): void {
  program
    .command('jobs')
    .description('List jobs, newest first.')
    .addOption(choice('--status <status>', 'only jobs with this status', JOB_STATUSES))
    .option('--series <name>', 'only jobs of this series')
    .option('--host <host>', 'only jobs with work at this host')
    .option('--from <time>', 'only jobs that had not ended by this date or time')
    .option('--to <time>', 'only jobs that were made by this date or time')
    .option('--scrapes', 'list scrapes instead of other jobs')
    .option('--limit <n>', 'the most to list', wholeNumber(1), 20)
    .option('--json', 'print JSON lines instead of a table')
    .addOption(serviceOption())
    .action(action(async () => (await import('./commands/jobs.ts')).listJobs))
}

function addExport(program: Command): void {
  const command = program
    .command('export')
    .description("Print or save a job's records, or with --view those of a series.")
    .argument('<job>', "a job's id, or the name of a series for its last job")
    .addOption(choice('--change <change>', 'only pages with this change', ['new', 'changed', 'unchanged']))
  withViews(withOutput(command, FORMATS))
    .addHelpText('after', EXPORT_HELP)
    .action(action(async () => (await import('./commands/export.ts')).exportJob))
}

function addRobots(program: Command): void {
  program
    .command('robots')
    .description('Say whether robots.txt allows URLs, and by which line.')
    .argument('<url...>', 'URLs, or with --file also paths')
    .option('--file <file>', 'a saved robots.txt, or - for stdin; nothing is fetched')
    .option('--agent <name>', 'with --file: the crawler to check for (default: this one)')
    .option('--json', 'print JSON lines')
    .addOption(serviceOption())
    .addHelpText('after', ROBOTS_HELP)
    .action(action(async () => (await import('./commands/robots.ts')).robots))
}

function addOperations(program: Command): void {
  for (const [role, description] of ROLES) {
    program
      .command(role)
      .description(description)
      .addHelpText('after', '\nSettings are environment variables, listed in docs/configuration.md.')
      .action(async () => (await import('./commands/serve.ts')).runRole(role))
  }
  program
    .command('health')
    .description('Exit with 0 if DATABASE_URL and REDIS_URL answer.')
    .addOption(serviceOption())
    .action(action(async () => (await import('./commands/health.ts')).health))
  program
    .command('keygen')
    .description('Write a new key for signing requests to sites.')
    .argument('[file]', 'a file that does not exist yet', 'signing-key.pem')
    .addHelpText('after', KEYGEN_HELP)
    .action(action(async () => (await import('./commands/keygen.ts')).keygen))
  program
    .command('move-to-postgres')
    .description('Copy the embedded database to DATABASE_URL.')
    .addHelpText('after', MOVE_HELP)
    .action(action(async () => (await import('./commands/move-to-postgres.ts')).moveToPostgres))
  program
    .command('compact')
    .description('Store earlier versions as deltas, and rewrite the embedded database.')
    .addHelpText('after', COMPACT_HELP)
    .action(action(async () => (await import('./commands/compact.ts')).compact))
}

export function buildProgram(): Command {
  const program = new Command('treadlight')
    .description("A crawl service that a site's owner would not mind.")
    .version(VERSION)
    .addHelpText('after', PROGRAM_HELP)
    .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, 'treadlight:')) })
    .exitOverride()
  addCrawl(program)
  addScrape(program)
  addJobs(program)
  addSeriesCommands(program)
  addExport(program)
  addReport(program)
  addRobots(program)
  addOperations(program)
  return program
}
