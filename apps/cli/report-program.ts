import type { Command } from 'commander'
import { action, choice, serviceOption } from './options.ts'

export const REPORT_FORMATS = ['html', 'json'] as const

const REPORT_HELP = `
Examples:
  treadlight report --host shop.example --from 2026-07-01 --to 2026-09-30 -o q3.html
  treadlight report --from 2026-09-01 | jq .breachCount`

export function addReport(program: Command): void {
  program
    .command('report')
    .description('Write the conduct report across all jobs, deleted ones too.')
    .option('--host <host>', 'only this host')
    .option('--from <time>', 'only from this date or time on')
    .option('--to <time>', 'only up to this date or time')
    .option('--after <host>', 'only the hosts after this name, where one report cannot hold all')
    .option('-o, --out <file>', 'write to a .html or .json file instead of stdout')
    .addOption(choice('--format <format>', 'default: by the name of --out, else json', REPORT_FORMATS))
    .addOption(serviceOption())
    .addHelpText('after', REPORT_HELP)
    .action(action(async () => (await import('./commands/report.ts')).report))
}
