/**
 * Some endpoints give every reply, or every tool call, the same id. A framework that files messages by id then forgets
 * turns. The function returned leaves an id as it is the first time, and numbers its repeats.
 */
export function distinctIds(): (id: string) => string {
  const uses = new Map<string, number>();
  return (id) => {
    const use = (uses.get(id) ?? 0) + 1;
    uses.set(id, use);
    return use === 1 ? id : `${id}_${use}`;
  };
}
