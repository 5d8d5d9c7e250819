import pMap from 'p-map';
import type { Api, Aws } from './clients';

// Enough to use up any of AWS's request rates at 50 ms a call, and under the SDK's 50 sockets.
const CONCURRENCY = 20;

export type Tokens = Partial<Record<'nextToken' | 'NextToken' | 'NextMarker' | 'Marker', string>>;

/** Gives a listing's pages one at a time. A page can be empty and still have a next one. */
export async function* pagesOf<Page, Token>(
  fetchPage: (token: Token | undefined) => Promise<Page>,
  nextOf: (page: Page) => Token | undefined,
): AsyncGenerator<Page> {
  let token: Token | undefined;
  do {
    const page = await fetchPage(token);
    token = nextOf(page);
    if (!token && Object(page).IsTruncated) throw new Error('A listing goes on, and does not say where.');
    yield page;
  } while (token);
}

/** An SDK command, as far as its input and the type of its answer go. */
export interface Listing<Page> {
  readonly input: object;
  resolveMiddleware(...settings: never[]): (call: never) => Promise<{ output: Page }>;
}

/** Sends a command again with each page's token, and gives the items that the pages have under `key`. */
export async function listAll<Page extends Tokens, Key extends keyof Page>(
  { aws }: { readonly aws: Aws },
  api: Api,
  first: Listing<Page>,
  key: Key,
): Promise<NonNullable<Page[Key]>> {
  const Command = first.constructor as new (input: object) => unknown;
  const client = aws.of(api) as { send(command: unknown): Promise<Page> };
  const nextOf = ({ nextToken, NextToken, NextMarker, Marker }: Tokens): object | undefined => {
    const tokens = { nextToken, NextToken, Marker: api.goesOnFromMarker ? Marker : NextMarker };
    const given = Object.entries(tokens).filter(([, token]) => token);
    return given.length > 0 ? Object.fromEntries(given) : undefined;
  };
  const items: unknown[] = [];
  const pages = pagesOf<Page, object>((token) => client.send(new Command({ ...first.input, ...token })), nextOf);
  for await (const page of pages) items.push(...((page[key] ?? []) as unknown[]));
  return items as NonNullable<Page[Key]>;
}

export function batchesOf<Item>(size: number, items: readonly Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

/** A concurrent `flatMap`, in which `undefined` stands for no items. */
export async function gather<Item, Result>(
  items: Iterable<Item>,
  fetchFor: (item: Item) => Promise<Result | readonly Result[] | undefined>,
  concurrency = CONCURRENCY,
): Promise<Result[]> {
  const results = await pMap(items, (item) => fetchFor(item), { concurrency });
  return results.flatMap((result) => result ?? []);
}

export async function eachOf<Item>(items: Iterable<Item>, action: (item: Item) => Promise<unknown>): Promise<void> {
  await pMap(items, (item) => action(item), { concurrency: CONCURRENCY });
}
