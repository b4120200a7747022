import type { Command } from 'commander'
import { CHANGE_KINDS, RECORD_STATES } from '../core/records/record.ts'
import { CHANGES_HELP, RECORDS_HELP } from './help.ts'
import { action, choice, collect, serviceOption, wholeNumber } from './options.ts'

function asList(command: Command): Command {
  return command
    .option('--limit <n>', 'the most to list', wholeNumber(1), 50)
    .option('--json', 'print JSON lines instead of a table')
    .addOption(serviceOption())
}

function withHost(command: Command): Command {
  return command.option('--host <host>', 'only this host')
}

function withRecordFilters(command: Command): Command {
  return command
    .addOption(choice('--state <state>', 'default: present', [...RECORD_STATES, 'all']))
    .option('--at <time>', 'as known at this date or time')
    .option('-q, --search <text>', 'only records with this text in a field')
    .option('--where <condition>', "such as 'price<20'; repeatable", collect)
    .option('--sort <field>', 'such as price, or -price for the highest first')
}

function withChangeFilters(command: Command): Command {
  return command
    .option('--kind <kinds>', `any of ${CHANGE_KINDS.join(',')}; repeatable`, collect)
    .option('--from <time>', 'only from this date or time on')
    .option('--to <time>', 'only up to this date or time')
}

/** The options with which `export` writes a table of a series. */
export function withViews(command: Command): Command {
  command
    .optionsGroup('A whole series:')
    .addOption(choice('--view <view>', 'the table to write', ['records', 'history', 'changes']))
  return withChangeFilters(withRecordFilters(withHost(command)))
}

export function addSeriesCommands(program: Command): void {
  const series = program.command('series').description('List series, with their counts of records.')
  asList(series).action(action(async () => (await import('./commands/series.ts')).listSeries))

  const records = program
    .command('records')
    .description('List the records that a series watches.')
    .argument('<series>', 'the name of a series')
  asList(withRecordFilters(withHost(records)))
    .addHelpText('after', RECORDS_HELP)
    .action(action(async () => (await import('./commands/records.ts')).listRecords))

  const changes = program
    .command('changes')
    .description("List the changes of a series' records, newest first.")
    .argument('<series>', "the name of a series, or a job's id for that run alone")
  asList(withChangeFilters(withHost(changes)))
    .addHelpText('after', CHANGES_HELP)
    .action(action(async () => (await import('./commands/changes.ts')).listChanges))
}
