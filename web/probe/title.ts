// Far more than a reply shows, so that a secret is whole when it is masked.
const MAX_TITLE = 20_000;

export function pageTitle(): string {
  const { title } = document;
  return title.length > MAX_TITLE ? `${title.slice(0, MAX_TITLE)}…`.toWellFormed() : title;
}
