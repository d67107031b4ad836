const stops = new Set<() => void>();

function stopAll(): void {
  for (const stop of stops) stop();
}

/** Runs `stop` if this process exits first, so that no verifier outlives it. Returns what takes that back. */
export function stopOnExit(stop: () => void): () => void {
  if (stops.size === 0) process.on('exit', stopAll);
  stops.add(stop);
  return () => {
    stops.delete(stop);
    if (stops.size === 0) process.off('exit', stopAll);
  };
}
