export type Department = 'kitchen' | 'garden'

export interface Product {
  slug: string
  sku: string
  name: string
  department: Department
  price: number
  /** The usual price, shown struck through while the product is on offer. */
  was: number | undefined
  isInStock: boolean
  /** Without it, the page only shows its facts. */
  hasJsonLd: boolean
}

interface Line {
  name: string
  /** One for each day, over and over. The first is the usual price. */
  prices: number[]
  department?: Department
  soldOutOn?: number
  from?: number
  until?: number
  isPlain?: boolean
}

const LINES: Line[] = [
  { name: 'Copper kettle', prices: [49.9, 44.9, 24.9] },
  { name: 'Cast iron pan', prices: [34.5, 25.9, 25.9] },
  { name: 'Espresso machine', prices: [1299, 1299, 1249] },
  { name: 'Bread knife', prices: [27], soldOutOn: 2 },
  { name: 'Linen apron', prices: [22], isPlain: true },
  { name: 'Oak chopping board', prices: [31.25], isPlain: true, until: 2 },
  { name: 'Pepper mill', prices: [16.8] },
  { name: 'Egg timer', prices: [6.4], until: 1 },
  { name: 'Stoneware teapot', prices: [38], from: 2 },
  { name: 'Salad bowl', prices: [29], from: 3 },
  { name: 'Watering can', prices: [19.5], department: 'garden' },
  { name: 'Hand trowel', prices: [8.75], department: 'garden' },
]

export const POSTINGS = [
  {
    slug: 'packer',
    title: 'Warehouse packer',
    salary: 29_000,
    email: 'warehouse@practice-shop.example',
    phone: '+44 20 7946 0123',
  },
  {
    slug: 'buyer',
    title: 'Kitchenware buyer',
    salary: 41_000,
    email: 'given.surname@practice-shop.example',
    phone: '+44 20 7946 0456',
  },
]

export type Posting = (typeof POSTINGS)[number]

function productOf(line: Line, day: number): Product {
  const [usual = 0] = line.prices
  const price = line.prices[(day - 1) % line.prices.length] ?? usual
  return {
    slug: line.name.toLowerCase().replaceAll(' ', '-'),
    sku: `PS-${101 + LINES.indexOf(line)}`,
    name: line.name,
    department: line.department ?? 'kitchen',
    price,
    was: price < usual ? usual : undefined,
    isInStock: line.soldOutOn !== day,
    hasJsonLd: !line.isPlain,
  }
}

/** Cheapest first, so that a price cut can move a product to another page of its listing. */
export function productsOn(day: number, department: Department): Product[] {
  return LINES.filter(({ from = 1, until = day }) => from <= day && day <= until)
    .map((line) => productOf(line, day))
    .filter((product) => product.department === department)
    .toSorted((a, b) => a.price - b.price)
}

/** The price that only a script shows. */
export function dealOn(day: number): { name: string; price: number } {
  return { name: 'Mystery box', price: day % 2 === 1 ? 15 : 12.5 }
}
