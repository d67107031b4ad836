/** `npm run test:seeds` raises their number. */
export const SEEDS: number[] = Array.from({ length: Number(process.env.MUSTFAIL_SEEDS ?? 5) }, (_, index) => index + 1);
