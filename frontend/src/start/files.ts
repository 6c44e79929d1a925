const CAPTURE_NAME = /\.(pcap|pcapng|cap|dnstap|fstrm|tap)\d*(\.(gz|xz|zst))?$/i;

/** Parts files that were dropped together. Only their names can tell before they are uploaded. */
export function sortFiles(files: readonly File[]) {
  const captures = files.filter(({ name }) => CAPTURE_NAME.test(name));
  return { captures, zones: files.filter((file) => !captures.includes(file)) };
}
