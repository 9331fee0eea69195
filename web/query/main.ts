// The world in which queries run. The engine refuses every built-in that it does not know to be free of effects,
// so the ordinary reads among those are replaced with plain script, which it can check.
import { standInForDOM } from './dom';
import { toJSON } from './json';
import { merge, standInForLanguage } from './language';
import { Address, Parameters } from './url';

standInForLanguage();
standInForDOM();
Object.assign(globalThis, { URL: Address, URLSearchParams: Parameters, pilothouseJSON: toJSON, pilothouseMerge: merge });
