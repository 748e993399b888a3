// The address names what is on screen, as #candidate=new&pass=KEY&search=shadow.
/* exported readAddress, writeAddress */
'use strict';

// Browsers refuse a flood of changes, which a held key would make. The last one is tried again.
const ADDRESS_RETRY_MS = 1000;
let addressTimer = null;

function readAddress() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function writeAddress(fields) {
  const query = String(new URLSearchParams(Object.entries(fields).filter(([, value]) => value)));
  clearTimeout(addressTimer);
  if (query === location.hash.slice(1)) return;
  addressTimer = setTimeout(writeAddress, ADDRESS_RETRY_MS, fields);
  history.replaceState(null, '', `#${query}`);
}
