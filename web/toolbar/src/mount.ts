// First in the bundle, where it does not part like code from like: that saves bytes once compressed.
import './ui/styles.css';
import type { Link } from './sync/link';
import { Toolbar } from './toolbar';

/** Shared by every copy of the toolbar in a page: the package's, the script tag's and that of `pilothouse dev`. */
interface Shared {
  __pilothouse?: { unmount(): void; lasting?: boolean };
}

/**
 * Shows the toolbar and returns what takes it away. A page has one: a later mount replaces an earlier one, as
 * after a hot update, unless that one is lasting.
 */
export function mount(link: Link | undefined, stability: boolean, lasting = false): () => void {
  const shared = window as Shared;
  if (shared.__pilothouse?.lasting) return () => {};
  shared.__pilothouse?.unmount();
  const life = new AbortController();
  const unmount = () => life.abort();
  shared.__pilothouse = { unmount, lasting };
  new Toolbar(link, stability, life.signal);
  return unmount;
}
