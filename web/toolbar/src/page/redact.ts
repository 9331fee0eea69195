const HIDDEN = '[redacted]';
const SECRET_NAME = /pass(?:word|wd|phrase|code)|\bpass\b|pwd|secret|token|api.?key|access.?key|private.?key|credential|authorization|cookie|session|csrf|xsrf|jwt|signature|\botp\b|one-time|cvv|cvc|\bcc-|card.?n|\bssn\b|\bpin\b/i;
const SECRET_PAIR = new RegExp(
  `((?:${SECRET_NAME.source})[\\w-]{0,20}\\\\?["']? ?[=:] ?|[?&#](?:code|key|sig|auth|sid|nonce)=)(?:"[^"]*"|'[^']*'|[^\\s&#,;}]+)`,
  'gi',
);
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** The fields known to hold a secret, with their last value. A "show password" button must not make one plain. */
const secretFields = new Map<Element, string>();
const MAX_SECRET_FIELDS = 50;

export function isSecretField(element: Element): boolean {
  if (!element.matches('input,textarea')) return false;
  const described = ['type', 'name', 'id', 'autocomplete', 'aria-label', 'placeholder'].map(name => element.getAttribute(name)).join(' ');
  return secretFields.has(element) || SECRET_NAME.test(described.replaceAll('_', ' '));
}

/** Keeps a secret field's value in memory, so that it is hidden wherever the app repeats it. */
export function rememberSecret(field: HTMLInputElement): void {
  if (field.value || !secretFields.has(field)) secretFields.set(field, field.value);
  if (secretFields.size > MAX_SECRET_FIELDS) secretFields.delete(secretFields.keys().next().value!);
}

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name);

/** Hides passwords and what looks like a token. All text taken off the page passes here before it is cut short. */
export function redact(text: string): string {
  for (const value of secretFields.values()) {
    if (value.length > 3) text = text.replaceAll(value, HIDDEN).replaceAll(encodeURIComponent(value), HIDDEN);
  }
  return hideTokens(text);
}

function hideTokens(text: string): string {
  return text
    .replace(/\beyJ[\w-]{6,}\.[\w-]+\.[\w-]*/g, HIDDEN)
    .replace(/\b(Bearer|Basic) +(?=\S*[\d=_.])[\w.~+/=-]{6,}/g, `$1 ${HIDDEN}`)
    .replace(/\b(?:[sr]k[-_](?:live|test|proj|ant)|gh[pousr]_|github_pat_|xox[a-z]-|AKIA|AIza)[\w-]{6,}/g, HIDDEN)
    .replace(/\/\/[^\s/@:]+:[^\s/@]+@/g, '//')
    .replace(SECRET_PAIR, `$1${HIDDEN}`)
    .replace(/[\w-]{32,}/g, run => (!UUID.test(run) && /(?=[a-z]*\d)[a-z\d]{20}/i.test(run) ? HIDDEN : run));
}

/** One redacted line of at most `length` characters. */
export function excerpt(text: string | null | undefined, length = 120): string {
  const line = redact((text ?? '').slice(0, length + 4000).replace(/\s+/g, ' ').trim());
  return line.length > length ? line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '') + '…' : line;
}

/** A password such as "admin" is in the path by chance, and hiding it there would lose the page. */
export const pagePath = (): string => hideTokens(location.pathname);
export const pageAddress = (): string => location.origin + pagePath() + redact(location.search + location.hash);
