// What feedback_verify runs in the page's own world. It sees faults just as the toolbar does.
import { watchFaults } from '../page/faults';

const globals = window as unknown as Record<string, unknown>;
const report = globals.pilothouseFault as (fault: string) => void;
delete globals.pilothouseFault;
// An app's own toolbar stays away: it would cover the page, and report the replay's faults as new ones.
globals.__pilothouse = { lasting: true };
if (window === top) watchFaults(fault => report(JSON.stringify(fault)), new AbortController().signal);
