import { Component, type ReactNode } from "react";
import { Button } from "./button.tsx";
import { messageOf } from "./format.ts";
import { Notice } from "./notice.tsx";

/** Keeps a fault in one part of the page from blanking the rest. */
export class ErrorBoundary extends Component<{ name: string; children: ReactNode }, { message?: string }> {
  override state: { message?: string } = {};

  static getDerivedStateFromError(error: unknown): { message: string } {
    return { message: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.message === undefined) return this.props.children;
    const retry = (
      <Button small onClick={() => this.setState({ message: undefined })}>
        Retry
      </Button>
    );
    return (
      <Notice tone="bad" actions={retry}>
        {this.props.name} could not be shown: {this.state.message}
      </Notice>
    );
  }
}
