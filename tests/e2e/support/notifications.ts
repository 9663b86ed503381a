/** Records notifications in place of showing them. */
export const catchNotifications = (page) =>
  page.addInitScript(() => {
    window.notified = [];
    window.Notification = class extends EventTarget {
      static permission = "granted";
      constructor(title, { body }) {
        super();
        window.notified.push(`${title}: ${body}`);
      }
    };
  });
