// Runs in the page's own world before its scripts, and leaves no global behind.
import { begin, end, isAmbient, jobs } from './cause';
import { facts, markElements } from './marks';
import { ANSWER, QUESTION, type Question, type Status } from './protocol';
import { followRequests } from './requests';
import { followTimers } from './timers';
import { listen } from './wrap';

const { stringify } = JSON;
const Answer = CustomEvent;
const dispatch = performance.dispatchEvent.bind(performance);

listen(performance, QUESTION, event => {
  const question = (event as CustomEvent<Question>).detail;
  if (question === 'begin') begin();
  if (question === 'end') end();
  const status: Status = { jobs: jobs(), ambient: isAmbient(), ...facts };
  dispatch(new Answer(ANSWER, { detail: stringify(status) }));
});
followTimers();
followRequests();
markElements();
