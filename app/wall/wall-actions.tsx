import { Bell, BellOff, FileClock, FolderClock } from "lucide-react";
import { type ReactNode, useState } from "react";
import { canNotify } from "../live/attention.ts";
import { canPick, pickAndFollow } from "../live/picked.ts";
import { Badge, Button } from "../ui/index.ts";

function Notifications(): ReactNode {
  const [permission, setPermission] = useState(Notification.permission);
  if (permission === "granted") return <Badge icon={Bell}>Notifications on</Badge>;
  if (permission === "denied") {
    return (
      <Badge icon={BellOff} title="Allow them in the browser's settings for this site">
        Notifications blocked
      </Badge>
    );
  }
  return (
    <Button icon={Bell} onClick={() => Notification.requestPermission().then(setPermission)}>
      Notify me
    </Button>
  );
}

export function WallActions(): ReactNode {
  return (
    <>
      {canNotify && <Notifications />}
      {canPick && (
        <>
          <Button icon={FileClock} onClick={() => pickAndFollow("file")}>
            Follow a file
          </Button>
          <Button icon={FolderClock} onClick={() => pickAndFollow("folder")}>
            Follow a folder
          </Button>
        </>
      )}
    </>
  );
}
