import { ByteWriter, ParquetWriter, type ColumnSource, type SchemaElement } from 'hyparquet-writer'

type ColumnChunk = ParquetWriter['row_groups'][number]['columns'][number]
type ChunkFacts = NonNullable<ColumnChunk['meta_data']>

interface HeldColumn {
  facts: ChunkFacts
  pages: Uint8Array[]
}

/**
 * The library encodes a row group in one go, and keeps objects for each group until the footer: large
 * groups block the process, and small ones fill its memory. So it encodes a few rows at a time here, and
 * their pages are joined into large groups. Pages without a dictionary can simply follow one another.
 */
export class PagedParquet {
  heldBytes = 0
  #held: HeldColumn[] = []
  readonly #scratch = new ByteWriter()
  /** Holds the file's first bytes and its footer. Its `offset` is the position in the file. */
  readonly #frame = new ByteWriter()
  readonly #file: ParquetWriter

  constructor(schema: SchemaElement[]) {
    this.#file = new ParquetWriter({ writer: this.#frame, schema })
  }

  addPages(columns: Pick<ColumnSource, 'name' | 'data'>[]): void {
    const scratch = Object.assign(this.#scratch, { index: 0, offset: 0 })
    const encoder = new ParquetWriter({ writer: scratch, schema: this.#file.schema, statistics: false })
    const columnData = columns.map((column): ColumnSource => ({
      ...column,
      encoding: 'PLAIN',
      offsetIndex: false,
    }))
    void encoder.write({ columnData, rowGroupSize: Infinity })
    for (const [index, { meta_data: facts }] of (encoder.row_groups[0]?.columns ?? []).entries()) {
      if (!facts) throw new Error('The Parquet encoder did not describe a column.')
      const start = Number(facts.data_page_offset)
      this.#hold(index, facts, scratch.getBytes().slice(start, start + Number(facts.total_compressed_size)))
    }
  }

  *endRowGroup(): Generator<Uint8Array> {
    if (this.#frame.index > 0) yield this.#takeFrame()
    const rows = this.#held[0]?.facts.num_values
    if (rows === undefined) return
    const columns: ColumnChunk[] = []
    let size = 0n
    for (const { facts, pages } of this.#held.splice(0)) {
      const offset = BigInt(this.#frame.offset)
      columns.push({ file_offset: offset, meta_data: { ...facts, data_page_offset: offset } })
      size += facts.total_uncompressed_size
      this.#frame.offset += Number(facts.total_compressed_size)
      yield* pages
    }
    this.#file.row_groups.push({ columns, num_rows: rows, total_byte_size: size })
    this.#file.num_rows += rows
    this.heldBytes = 0
  }

  *end(): Generator<Uint8Array> {
    yield* this.endRowGroup()
    void this.#file.finish()
    yield this.#takeFrame()
  }

  #hold(index: number, facts: ChunkFacts, page: Uint8Array): void {
    this.heldBytes += page.length
    const held = this.#held[index]
    if (!held) {
      this.#held[index] = { facts, pages: [page] }
      return
    }
    held.pages.push(page)
    held.facts.num_values += facts.num_values
    held.facts.total_compressed_size += facts.total_compressed_size
    held.facts.total_uncompressed_size += facts.total_uncompressed_size
  }

  #takeFrame(): Uint8Array {
    const bytes = this.#frame.getBytes().slice()
    this.#frame.index = 0
    return bytes
  }
}
