// Finds a CAPTCHA by its markup, since many draw nothing that can be read.
import { shown } from './visibility';

const MAX_SCREENS = 3;
const MIN_FRAME_PX = 40;
const PROVIDERS = /recaptcha|hcaptcha|challenges\.cloudflare\.com|cloudflare security challenge|turnstile|arkoselabs|funcaptcha|captcha-delivery|geetest/i;
const HOLDERS = 'div[data-sitekey]:not([data-size=invisible],[data-appearance=interaction-only]),#px-captcha';
const ANSWERS = '[name$=captcha-response],[name=cf-turnstile-response]';

function isWidget(frame: HTMLIFrameElement): boolean {
  const { height, bottom } = frame.getBoundingClientRect();
  return PROVIDERS.test(`${frame.src} ${frame.title}`) && !frame.src.includes('size=invisible') && height >= MIN_FRAME_PX && bottom > 0 && shown(frame);
}

/** A long page is no wall, and is not searched. */
export function hasOpenChallenge(): boolean {
  if ((document.scrollingElement?.scrollHeight ?? 0) > MAX_SCREENS * innerHeight) return false;
  const present = [...document.getElementsByTagName('iframe')].some(isWidget) || [...document.querySelectorAll(HOLDERS)].some(el => el.checkVisibility());
  return present && ![...document.querySelectorAll<HTMLInputElement>(ANSWERS)].some(answer => answer.value);
}
