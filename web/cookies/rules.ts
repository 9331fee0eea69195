// Runs DuckDuckGo's autoconsent, whose rules find the way to refuse through a banner's settings.
// It runs in the page's own world, since some rules call the consent platform's functions.
import AutoConsent, { filterCompactRules, type IndexedCMPRuleset } from '@duckduckgo/autoconsent';
import rules from '@duckduckgo/autoconsent/rules/compact-rules.json';

interface Options {
  /** The labels of the banner's buttons that accept, in lower case. */
  accepting: string[];
  limitMs: number;
}

/** Returns whether a rule knew the banner, once that rule has ended or the time is up. */
export async function optOut({ accepting, limitMs }: Options): Promise<boolean> {
  // Some rules dismiss a banner by pressing its only button.
  const veto = (event: Event): void => {
    const pressed = event.composedPath()[0];
    if (event.isTrusted || !(pressed instanceof HTMLElement)) return;
    const labels = [pressed.innerText, pressed.ariaLabel, pressed.getAttribute('value')];
    if (!labels.some(label => label && accepting.includes(label.replace(/\s+/g, ' ').trim().toLowerCase()))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const consent = new AutoConsent(async () => {});
  consent.initialize(
    { enabled: false, isMainWorld: true, enablePrehide: false, logs: { lifecycle: false, rulesteps: false, detectionsteps: false, evals: false, errors: false, messages: false, waits: false } },
    null,
  );
  consent.parseDeclarativeRules({ autoconsent: [], compact: filterCompactRules(rules as unknown as IndexedCMPRuleset, { url: location.href, mainFrame: window === top }) });

  for (const platform of await consent.findCmp(0)) {
    if (platform.isCosmetic || !(await platform.detectPopup())) continue;
    addEventListener('click', veto, true);
    const running = platform
      .optOut()
      .catch(() => {})
      .finally(() => removeEventListener('click', veto, true));
    await Promise.race([running, new Promise(resolve => AbortSignal.timeout(limitMs).addEventListener('abort', resolve))]);
    return true;
  }
  return false;
}
