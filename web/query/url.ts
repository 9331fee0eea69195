// Stand-ins for URL and URLSearchParams. They read well-formed addresses, such as the DOM gives out.

type Pair = readonly [string, string];

// Matching with an expression made before the query would count as a change to it.
const parts = (address: string): string[] => /^([a-z][a-z\d+.-]*:)?(?:\/\/(?:[^/?#@]*@)?(\[[^\]]*\]|[^/?#:]*)(?::(\d*))?)?([^?#]*)(\?[^#]*)?(#.*)?$/is.exec(address) ?? [];
const DEFAULT_PORTS: Record<string, string> = { 'http:': '80', 'https:': '443' };

const escape = (text: string): string => text.replace(/[^!-~]+|["<>]/g, encodeURIComponent);
const formEscape = (text: string): string => encodeURIComponent(text).replace(/[!'()~]/g, char => `%${char.charCodeAt(0).toString(16).toUpperCase()}`).replace(/%20/g, '+');
const unescape = (text: string): string => text.replace(/\+/g, ' ').replace(/(%[\da-f]{2})+/gi, run => decodeURIComponent(run));

function pairsOf(query: string): Pair[] {
  return query.replace(/^\?/, '').split('&').filter(Boolean).map(part => {
    const [name = '', ...value] = part.split('=');
    return [unescape(name), unescape(value.join('='))];
  });
}

export class Parameters {
  declare private readonly pairs: Pair[];

  constructor(init: string | Iterable<Pair> | Record<string, string> = '') {
    const given = typeof init === 'string' ? pairsOf(init) : Symbol.iterator in init ? [...(init as Iterable<Pair>)] : Object.entries(init);
    this.pairs = given.map(([name, value]) => [String(name), String(value)]);
  }

  get size(): number { return this.pairs.length; }
  getAll(name: string): string[] { return this.pairs.filter(pair => pair[0] === name).map(pair => pair[1]); }
  get(name: string): string | null { return this.getAll(name)[0] ?? null; }
  has(name: string): boolean { return this.get(name) !== null; }
  entries(): IterableIterator<Pair> { return this.pairs.values(); }
  keys(): IterableIterator<string> { return this.pairs.map(pair => pair[0]).values(); }
  values(): IterableIterator<string> { return this.pairs.map(pair => pair[1]).values(); }
  forEach(visit: (value: string, name: string) => void): void { for (const [name, value] of this.pairs) visit(value, name); }
  toString(): string { return this.pairs.map(pair => pair.map(formEscape).join('=')).join('&'); }
  [Symbol.iterator](): IterableIterator<Pair> { return this.entries(); }
}

function withoutDots(path: string): string {
  const kept: string[] = [];
  const segments = path.split('/').slice(1);
  for (const segment of segments) {
    if (segment === '..') kept.pop();
    else if (segment !== '.') kept.push(segment);
  }
  return `/${[...kept, ...(/(^|\/)\.\.?$/.test(path) ? [''] : [])].join('/')}`;
}

const textOf = (address: unknown): string => (address instanceof Location || address instanceof HTMLAnchorElement ? address.href : String(address)).trim();

export class Address {
  declare readonly protocol: string;
  declare readonly hostname: string;
  declare readonly port: string;
  declare readonly pathname: string;
  declare readonly search: string;
  declare readonly hash: string;

  constructor(address: unknown, base?: unknown) {
    const [, scheme, host, port = '', path = '', search, hash = ''] = parts(textOf(address));
    const parent = scheme || base === undefined ? undefined : new Address(base);
    const protocol = scheme?.toLowerCase() ?? parent?.protocol;
    if (!protocol) throw new TypeError(`Invalid URL: ${textOf(address)}`);
    const inherits = parent && host === undefined ? parent : undefined;
    const full = !inherits || path.startsWith('/') ? path : path ? inherits.pathname.replace(/[^/]*$/, '') + path : inherits.pathname;
    this.protocol = protocol;
    this.hostname = inherits?.hostname ?? host?.toLowerCase() ?? '';
    this.port = inherits?.port ?? (port === DEFAULT_PORTS[protocol] ? '' : port);
    this.pathname = this.hostname ? withoutDots(escape(full)) : full;
    this.search = escape(search ?? (inherits && !path ? inherits.search : '')).replace(/^\?$/, '');
    this.hash = escape(hash).replace(/^#$/, '');
  }

  static parse(address: unknown, base?: unknown): Address | null {
    return /^[a-z][a-z\d+.-]*:/i.test(textOf(base ?? address)) ? new Address(address, base) : null;
  }

  static canParse(address: unknown, base?: unknown): boolean { return !!Address.parse(address, base); }
  get host(): string { return this.hostname + (this.port && `:${this.port}`); }
  get origin(): string { return this.hostname ? `${this.protocol}//${this.host}` : 'null'; }
  get href(): string { return (this.hostname ? this.origin : this.protocol) + this.pathname + this.search + this.hash; }
  get searchParams(): Parameters { return new Parameters(this.search); }
  toString(): string { return this.href; }
  toJSON(): string { return this.href; }
}
