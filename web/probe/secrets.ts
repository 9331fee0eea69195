// What a query could read of this document, in the shape of Go's adapter.Reach.
import { holdsSecret } from './concealed';
import { isPassword } from './control';
import { deepAll } from './dom';

// A form that uses GET leaves it there.
const PASSWORD_IN_ADDRESS = /[?&](password|passwd|pwd)=[^&]/i;

export interface Reach {
  password: boolean;
  texts?: string[];
}

/** Storage and cookies throw in a sandboxed document, where a query cannot have them either. */
function attempt(read: () => string): string {
  try {
    return read();
  } catch {
    return '';
  }
}

const stored = (storage: Storage): string => Object.entries(storage).flat().join('\n');

function sharesOriginWithTop(): boolean {
  return attempt(() => top?.document.URL ?? '') !== '';
}

export function reach({ texts }: { texts: boolean }): Reach {
  if (!sharesOriginWithTop()) return { password: false };
  const fields = [...deepAll('input,textarea')] as HTMLInputElement[];
  const password = PASSWORD_IN_ADDRESS.test(location.href) || fields.some(field => holdsSecret(field) || (!!(field.value || field.defaultValue) && field.type !== 'hidden' && isPassword(field)));
  if (!texts || password) return { password };
  const shadows = [...deepAll('*')].map(el => el.shadowRoot?.innerHTML ?? '');
  const addresses = [location.href, document.referrer, ...performance.getEntries().map(entry => entry.name), ...navigation.entries().map(entry => entry.url)];
  const kept = [() => document.cookie, () => stored(localStorage), () => stored(sessionStorage), () => JSON.stringify(history.state), () => window.name];
  return {
    password,
    texts: [(document.documentElement as Element | null)?.outerHTML ?? '', shadows.join(''), fields.map(field => field.value).join('\n'), addresses.join('\n'), kept.map(attempt).join('\n')],
  };
}
