// What the bridge serves as /toolbar.js. The tag's data-mcp, data-stability and data-endpoint are its options.
import { mount } from '../mount';
import { httpLink } from '../sync/link';

const { src, dataset } = document.currentScript as HTMLScriptElement;
const isOn = (value?: string) => value !== undefined && value !== 'false';
mount(isOn(dataset.mcp) ? httpLink(dataset.endpoint ?? new URL('.', src).href) : undefined, isOn(dataset.stability));
