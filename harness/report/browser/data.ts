import { type Overview, STORIES_A_BUNDLE, type Story } from '../page.js';

/** The overview comes first, then the bundles of stories. */
async function unpack<T>(position: number): Promise<T> {
  const packed = document.querySelectorAll('script[type="application/gzip"]')[position]?.textContent ?? '';
  const bytes = Uint8Array.from(atob(packed), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

export function loadOverview(): Promise<Overview> {
  return unpack(0);
}

export async function loadStory(index: number): Promise<Story> {
  const bundle = await unpack<Story[]>(1 + Math.floor(index / STORIES_A_BUNDLE));
  return bundle[index % STORIES_A_BUNDLE] as Story;
}
