// Runs in an isolated world of every frame, where the page can neither see it nor replace its built-ins.
import { api } from './api';
import { isConcealed } from './concealed';
import { isPassword } from './control';
import { shadowOf } from './dom';
import { installGate } from './gate';
import { forget } from './memo';
import { numberOwner } from './observe';
import { resolve } from './refs';
import { Refusal } from './refusal';
import { adopt, takeSuspects } from './shadows';

type Methods = Record<string, (args: never) => unknown>;
const methods: Methods = { ...api };

async function call(method: string, args: never): Promise<string> {
  forget();
  try {
    return JSON.stringify({ value: await (methods[method] as Methods[string])(args) });
  } catch (error) {
    return JSON.stringify(error instanceof Refusal ? { refusal: { reason: error.reason, detail: error.detail } } : { error: String(error) });
  }
}

/** Lets a bundle that is loaded on demand add its methods. */
const extend = (more: Methods): void => void Object.assign(methods, more);

// The rest pass nodes, which JSON cannot carry.
Object.assign(globalThis, { pilothouse: { call, extend, resolve, numberOwner, takeSuspects, adopt, shadowOf, isPassword, isConcealed } });
installGate();
