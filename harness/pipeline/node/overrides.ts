// A subclass's own version of the sink has no hook, so it is stopped when it is called.
import type { Hook } from '../protocol.js';
import { refuse, settings } from './harness.js';

const hookOf = (id: string): Hook | undefined => settings.hooks.find((hook) => hook.id === id);
const ownName = ({ name }: Hook): string => String(name.split('.').at(-1));

/** The rewritten class of the sink calls this with each new object, and has a method named for its hook to be known by. */
export function guardOverrides(id: string, instance: object): void {
  const sink = hookOf(id) as Hook;
  const name = ownName(sink);
  const stop = (owner: object): never => refuse(sink, { problem: 'override', by: owner.constructor.name });
  const subclasses: object[] = [];
  for (
    let at = Object.getPrototypeOf(instance);
    at && !Object.hasOwn(at, `__mustfail_${id}`);
    at = Object.getPrototypeOf(at)
  )
    subclasses.push(at);
  if (subclasses.length === 0) return;
  for (const owner of subclasses) {
    if (hasField(String(owner.constructor), name)) stop(owner);
    if (Object.hasOwn(owner, name) && !checksAndPassesOn(String(Reflect.get(owner, name)), name))
      Object.defineProperty(owner, name, { value: () => stop(owner) });
  }

  // A subclass's fields come after this. One that `hasField` missed fails, because the property cannot be defined again.
  let [method, wasRead] = [Reflect.get(instance, name), false];
  Object.defineProperty(instance, name, {
    configurable: false,
    get() {
      wasRead = true;
      return method;
    },
    // `this.send = this.send.bind(this)` still leads to the hook.
    set(value) {
      method = wasRead ? value : () => stop(instance);
    },
  });
}

/** Fields cannot be listed, so they are read from the class's source, where tsx may have made them calls of a helper. */
function hasField(source: string, name: string): boolean {
  if (source.includes(`__publicField(this,"${name}"`)) return true;
  let members = source.slice(source.indexOf('{') + 1, -1).replace(/^[ \t]*\/\/.*|\/\*.*?\*\//gm, '');
  while (/{[^{}]*}/.test(members)) members = members.replace(/{[^{}]*}/g, ';');
  return members.split(/[;\n]/).some((member) => member.split('=')[0]?.trim() === name);
}

/** Such an override is the part of the pipeline that is under test, so it must run. */
function checksAndPassesOn(source: string, name: string): boolean {
  const [verifier, words] = [hookOf('verifier'), source.split(/[^\p{L}\p{N}_$]+/u)];
  return verifier !== undefined && source.includes(`super.${name}(`) && words.includes(ownName(verifier));
}
