import { type ComponentProps, type ReactNode, useRef } from "react";
import { Button } from "./button.tsx";

interface FileButtonProps extends ComponentProps<typeof Button> {
  accept?: string;
  onFile(file: File): void;
}

/** A button that asks for one file, such as a model or a rules file. */
export function FileButton({ accept, onFile, ...rest }: FileButtonProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button onClick={() => input.current?.click()} {...rest} />
      <input
        ref={input}
        type="file"
        hidden
        accept={accept}
        onChange={({ target }) => {
          if (target.files?.[0]) onFile(target.files[0]);
          // Otherwise choosing the same file again, after editing it, fires no event.
          target.value = "";
        }}
      />
    </>
  );
}
