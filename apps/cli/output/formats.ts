import { EXPORT_FILES, TABLE_FILES } from '../../core/exports/formats.ts'

export const FORMATS = ['jsonl', 'csv', 'warc', 'xlsx', 'parquet'] as const

export type Format = (typeof FORMATS)[number]

export const FILES: Record<Format, { extension: string; binaryName?: string }> = {
  jsonl: EXPORT_FILES.jsonl,
  csv: EXPORT_FILES.csv,
  warc: { ...EXPORT_FILES.warc, binaryName: 'WARC' },
  xlsx: { ...TABLE_FILES.xlsx, binaryName: 'An Excel file' },
  parquet: { ...TABLE_FILES.parquet, binaryName: 'Parquet' },
}

/** Such as ".jsonl, .csv or .warc.gz". */
export function endingsOf(formats: readonly Format[]): string {
  const endings = formats.map((format) => `.${FILES[format].extension}`)
  return `${endings.slice(0, -1).join(', ')} or ${endings.at(-1)}`
}
