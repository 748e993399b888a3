// The address names what is on screen, as #candidate=new&pass=KEY&search=shadow.
/* exported readAddress, writeAddress */
'use strict';

// Browsers refuse more than about 100 changes in this time, which a held key would make.
const ADDRESS_WINDOW_MS = 30000;
const QUICK_ADDRESSES = 40;
const ADDRESS_DELAY_MS = 500;

let addressTimes = [];
let addressTimer = null;

function readAddress() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function writeAddress(fields) {
  const text = `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
  const write = () => {
    addressTimes.push(performance.now());
    history.replaceState(null, '', text);
  };
  addressTimes = addressTimes.filter(time => performance.now() - time < ADDRESS_WINDOW_MS);
  clearTimeout(addressTimer);
  if (text === location.hash) return;
  if (addressTimes.length < QUICK_ADDRESSES) write();
  else addressTimer = setTimeout(write, ADDRESS_DELAY_MS);
}
