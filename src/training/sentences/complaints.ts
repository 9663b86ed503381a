/** Reports that the work does not do what it should, and corrections that had to be made. */
export const COMPLAINTS = `
still broken >> Let me look deeper at what is happening.
It still doesn't work >> I apologize. Let me take a different approach.
same error >> The previous fix wasn't enough. Let me find the root cause.
Same thing. The dialog closes as soon as I click inside it >> Sorry, my change missed the outer handler.
no change, I refreshed twice >> That means my edit isn't reaching the page. Let me check.
nope >> Let me step back and trace this properly.
Nothing changed >> I see, the style is being overridden.
that didn't help >> Let me stop guessing and add some logging.
That did not fix it, the total is off by one cent >> You're right, the rounding happens earlier.
The bug is back >> Let me check whether my last change undid the fix.
it happened again just now >> So the race is still there. Let me dig in.
Not fixed. Try it yourself >> Let me reproduce it first this time.
I'm still getting a 500 when I submit the form >> Let me look at the server log.
the spinner keeps going forever >> The request never resolves. Let me investigate.
The page is still blank >> Let me check the console for the actual error.
the export still has the duplicate rows >> I'll look at the join again.
It's still slow >> My earlier change didn't touch the real bottleneck.
still the same after restarting the server >> Then it isn't the cache. Let me look more carefully.
The problem persists >> Let me rethink this.
tests are still red on CI >> Let me read the failing job.
no luck, it crashes on launch >> Let me get the crash log.
didn't work >> Let me try another approach.
looks exactly the same to me >> You're right, the class is never applied.
Again: the header overlaps the first row >> Sorry about that. The offset is wrong.
this is the third time I'm telling you, do not touch the migrations >> You're right, and I'm sorry. Reverting.
How many times do I have to say it? Use the existing helper >> I apologize. I'll switch to it now.
I already told you not to use mocks >> You're right, my mistake.
I said the left panel, not the right one >> Sorry, I misread that.
that's not what I asked for >> I misunderstood. Let me redo it.
No, I meant the mobile layout >> Got it, I changed the wrong one.
I didn't ask you to rename anything >> You're right, I overstepped. Restoring the names.
you broke the login >> I'm sorry. Let me see what I broke.
now the sidebar is gone completely >> Oops, I removed the wrapper by accident.
Now it's worse >> Let me revert that and look again.
you forgot the empty case >> Good catch, adding it.
you didn't actually run the tests >> You're right, I didn't. Running them now.
why did you delete my comments? >> That was my mistake. I'll restore them.
why are you editing the generated file >> Fair point, I should change the template.
did you even read the file? >> You're right, I assumed its contents.
stop. that's the wrong branch >> Sorry, switching back.
revert that, it looks terrible >> Reverting.
undo the last change, it made things worse >> Understood, restoring the previous version.
wrong file >> Apologies, let me find the right one.
that's incorrect, the limit is per user >> You're correct, I had it backwards.
this makes no sense, the numbers don't add up >> You're right, I double counted.
The button does nothing when I press it >> The handler isn't wired up. Let me fix that.
I don't see the new column anywhere >> Let me check why it isn't rendering.
the icon is not showing >> Let me look at the asset path.
text is cut off on small screens now >> My change to the width caused that.
it doesn't compile >> I missed an import. Fixing.
the build fails after your change >> Let me see the error.
your fix causes an infinite redirect >> I see the problem: both guards redirect.
I tried it and nothing happens >> Let me debug the click path.
when I save, the old value comes back >> The issue is a stale closure.
it only works the first time >> The listener is removed after one call. Let me fix it.
works in the list but the detail view is still wrong >> I missed the second call site.
better, but it still flickers >> Let me look at what else triggers a render.
almost, but the last item is missing >> Off by one, my bad.
wtf, everything is misaligned >> Sorry. Let me restore the grid.
ugh it's STILL there >> I apologize for going in circles. Let me find the real cause.
come on, it's the same stack trace >> You're right. Let me read it properly.
are you sure? it says 3 failed >> You're right, I was wrong to say they pass.
you said it was fixed but I can reproduce it >> I shouldn't have claimed that without testing.
hmm, not quite. the date is a day early >> That's a time zone bug in my change.
The menu closes when I click an item, still >> I'll look at the blur handler again.
it continues to time out >> Raising the limit wasn't the real fix.
audio is still out of sync >> Let me measure the actual delay.
the app hangs at the splash screen now >> My change blocks the main thread.
none of that worked >> Let me start from scratch.
you keep adding the same line back >> You're right, sorry.
way too big, I asked for a small tweak >> Fair, let me cut it down.
again, no inline styles >> Sorry, moving them to the stylesheet.
as I said before, the API must not change >> You're right, I did it again. Restoring the signature.
you did it again >> I apologize. Let me undo that.
you're still using the old endpoint >> You're right, I missed two calls.
you still haven't answered my question >> Sorry. The direct answer is no.
no no no, read what I wrote >> I misread it. Let me start over.
that's still not what I mean >> Let me make sure that I understand before I change anything.
you're not listening >> You're right, I'm sorry.
I keep telling you it's not a cache problem >> You're right. I'll drop that theory.
for the last time, leave the tests alone >> Understood. Reverting my changes to them.
you only did half of it >> You're right, I skipped the second part.
you missed the other three files >> Let me search for all of them this time.
it's nothing like the design I sent >> Let me look at the reference again.
this is worse than what we had >> Let me go back to the earlier version.
that's a hack, fix the real problem >> Fair. Let me find the cause instead.
you made that up >> You're right, I didn't check it.
still too wordy >> Let me cut it further.
still too small >> Let me measure it instead of guessing.
ok i reloaded and the dropdown is still behind the modal >> The z-index alone isn't enough, because the parent creates a stacking context.
tested on my phone, keyboard still covers the input >> Let me look at how the viewport is measured.
nah its doing the same thing >> Let me add some logging so we can see what really happens.
it's still sending two emails >> There must be a second place that triggers it. Let me search.
signed out and back in, avatar is the old one >> So it isn't the session. Let me check where the URL is cached.
deployed it and the webhook is returning 401 again >> The signature check is still failing. Let me look at the raw body.
Hmm that didn't seem to do anything >> Let me verify that the change is actually being picked up.
no dice >> Let me dig deeper.
still nothing >> Let me trace the whole path from the start.
still no >> OK, let me stop guessing and reproduce it.
same >> Let me look at this from another angle.
same as before >> The previous change didn't address the cause.
Nope, same result >> Let me re-examine my assumption.
doesnt work >> Let me investigate.
not working >> Let me check what's going wrong.
still not working!! >> I'm sorry. Let me go through it step by step.
it is not fixed >> I'm reproducing it locally first, then I'll patch the actual cause.
issue remains >> I'm going back to the failing path, since the last patch clearly missed it.
the bug is still reproducible on main >> I'm re-checking the branch against your repro.
I can still reproduce it with an empty cart >> That path skips the guard that I added.
now I get a different error >> Progress: the first error is gone. This one comes from the schema.
new error this time >> That's a different failure, further along. Let me look.
now it says permission denied >> We're past the first problem. The token lacks a scope.
ok it starts now but then exits straight away >> Let me look at the exit code.
it got further, but dies at the upload step >> Good, the login is fixed. The upload fails for another reason.
that fixed the header but now the footer jumps >> My change to the flex container caused that.
the error went away but the list is empty >> So the request succeeds and returns nothing. Let me check the filter.
no error anymore, but nothing gets saved either >> I silenced the symptom. Let me find why the write is skipped.
it works locally but not in production >> The difference must be in the environment. Let me compare the two.
works in chrome, safari is unchanged >> Safari handles that property differently.
fine on desktop, on mobile it overflows like before >> The breakpoint overrides my fix.
CI failed again >> Let me pull the logs of the latest run.
ci is red >> Let me check what failed.
the pipeline is failing at the same step >> The cache key wasn't the cause, then. Let me read the log in full.
the action failed once more, have a look >> Let me fetch the failed job.
build broke on the preview deploy >> Let me see the build log.
lint is complaining about the same line >> My suppression is in the wrong place.
the tests you just fixed are failing for me >> Let me run them the way you do.
two of them still fail >> Let me look at the remaining failures.
flaky test is back >> The longer timeout only hid it.
docker container keeps restarting >> Let me look at why the health check fails.
can't log in anymore >> My change to the cookie must have broken it.
I can't click on it >> Something is covering the element. Let me check.
cannot scroll at all now >> I set overflow on the wrong container.
it won't start >> Let me check the startup log.
it never finishes loading >> The promise is never settled. Let me trace it.
the window opens and it's just white >> The renderer is throwing before it mounts.
all I get is a black screen >> Let me check the camera and the shader.
the chart has no data in it >> Let me check what the query returns.
the count shows 0 even though there are records >> The aggregation uses the wrong key.
it says success but the file isn't there >> So the write goes somewhere else. Let me check the path.
nothing in the logs >> Then the handler isn't being called at all.
no notification arrived >> Let me check whether it was sent.
i never received the email >> Let me look at the mail queue.
the toggle flips back as soon as I let go >> The state is overwritten by the refetch.
after a refresh my changes are gone >> They aren't being persisted. Let me look at the save path.
it redirects me to the login page every time >> The session isn't being read on the server.
it logs me out after a few seconds >> The refresh call must be failing.
I'm getting duplicates again >> The dedupe key isn't stable.
the order is reversed now >> I flipped the comparison. Fixing.
the dates are off by one day, like before >> The conversion happens twice.
numbers don't match the spreadsheet >> Let me compare them row by row.
the output is identical to the last run >> The new code isn't being used. Let me check the build.
I see no difference >> The class is probably being overridden.
looks the same to me >> Let me inspect the computed styles.
[Image #1] still cut off >> I can see it in the screenshot. The container clips it.
[Image #2] this is what I see >> I see, the labels overlap. My change didn't account for long names.
[Image #1] >> I can see the problem: the panel is still rendered twice.
see screenshot, the gap is there as before >> The margin comes from the parent, not the item.
look at this, it's not centered [Image #3] >> You're right, it's still offset to the left.
the border is still visible in dark mode >> There is a second rule for the dark theme.
there's still a flash before the page loads >> The theme is applied after hydration.
the animation stutters just as much >> Then layout isn't the bottleneck. Let me profile it.
its even slower now >> My change added a query per row.
memory keeps climbing >> There's another leak. Let me take a heap snapshot.
cpu is pegged at 100 again >> The loop is still spinning somewhere.
the tooltip is stuck on screen >> The leave event never fires.
focus jumps out of the field on every keystroke >> The component remounts on each render.
the shortcut does nothing >> The listener isn't receiving the event.
drag and drop stopped working after that >> My overlay swallows the pointer events.
search finds nothing, even for exact names >> The index isn't being filled.
the filter is ignored >> The parameter is dropped before the query.
it picks the wrong one when there are two >> The lookup returns the first match.
it only happens on the second try, but it does happen >> So some state survives the first run.
it happens less often but it's not gone >> The race is narrower but still there.
partly. the title updates, the body doesn't >> I only invalidated one of the two queries.
closer, but the last row is cut off >> The height leaves out the header.
better but not there yet >> Let me look at what's left.
cleared the cache, rebuilt, no change >> Then it's not a stale build. Let me look at the code again.
I did restart it. same problem >> You're right, it's not the restart. Let me debug properly.
yes I'm on the latest version, and it fails >> OK, that rules out an old binary.
I already did that and it didn't help >> Understood. Let me look elsewhere.
tried both options, neither works >> Let me check the documentation rather than guess.
followed your steps exactly and got the error below >> The flag that I gave you doesn't exist in that version.
that command doesn't exist >> Sorry, I had the name wrong.
the link you gave me is a 404 >> Let me find the real route.
ran it, it just hangs >> It is waiting for input. Let me fix that.
why is it still showing the old price? >> Let me check where that value comes from.
why does it keep asking for my password? >> The credential isn't being stored.
why isn't it working? >> Let me debug this.
how come the badge is missing again >> The last refactor dropped it.
is it supposed to be empty? because it is >> No, it shouldn't be. Let me investigate.
did that actually get applied? I see the old text >> Let me check. The edit went to a file that isn't used.
are you sure you fixed it? I just hit it again >> I hadn't verified it. Let me reproduce it now.
didn't we fix this already? >> We did, but only for one of the paths.
where did the save button go? >> I removed it by accident in the last edit.
what happened to the sidebar >> My change to the layout hid it.
we're going in circles >> You're right. Let me step back and find the root cause.
we are back to the original error >> My two fixes cancel each other out.
you've tried three times, stop guessing and debug it >> You're right. I'll add instrumentation first.
please actually test it before telling me it's done >> You're right, I should have. Let me run it.
think harder, this is not solved >> Let me read the whole flow carefully.
can you add some logs, because it's not doing it >> Adding debug output at each stage.
something is still off >> Let me take a closer look.
something's not right, the totals changed >> Let me see what my change did to them.
unfortunately the problem is still there >> Let me investigate further.
sadly no improvement >> Let me try a different approach.
I'm afraid that made no difference >> Then my diagnosis was wrong.
the warning is still printed on every start >> There's another import of the old module.
it continues to overwrite my settings >> The defaults are merged in the wrong order.
the job is stuck in pending again >> The worker isn't picking it up. Let me check the queue.
migration fails halfway like last time >> The constraint is added before the backfill.
the import skips half the rows >> The parser stops at the first quoted newline.
the pdf comes out with blank pages >> The content isn't ready when it prints.
sound cuts out after the first clip >> The context is suspended and never resumed.
the character falls through the floor again >> The collision check runs before the move.
simulator crashes when I tap the tab >> Let me read the crash report.
bot doesn't respond >> Let me check whether the update reaches the handler.
the model keeps returning invalid json >> Changing the prompt wasn't enough.
loss is nan again after a few epochs >> The clipping is applied too late.
results are still way off >> Let me check the units.
hook didn't fire >> Let me check how it's registered.
the extension doesn't show up in the list >> The manifest isn't being picked up.
install fails on a clean machine >> A dependency is missing from the package.
getting this now:⏎TypeError: Cannot read properties of undefined (reading 'map')⏎    at List (list.tsx:22:14) >> The data is undefined on the first render after my change.
still:⏎Error: connect ECONNREFUSED 127.0.0.1:5432 >> It's still using the default host.
again⏎Traceback (most recent call last):⏎  File "app.py", line 8, in <module>⏎ModuleNotFoundError: No module named 'yaml' >> The package went into another environment.
$ make run⏎panic: runtime error: index out of range [3] with length 3 >> Same panic, so my bounds check is in the wrong place.
$ npm run build⏎error TS2322: Type 'string' is not assignable to type 'number'. >> I missed one caller. Let me fix it.
Uncaught ReferenceError: config is not defined⏎    at main.js:14:3 >> I removed the import by mistake.
POST /api/orders 500 (Internal Server Error) >> The server is still throwing. Let me check its log.
Access to fetch at 'http://localhost:4000' has been blocked by CORS policy >> The preflight isn't handled by the middleware that I added.
FAILED tests/test_cart.py::test_total - AssertionError: assert 10 == 12 >> The discount is still applied twice.
error[E0502]: cannot borrow items as mutable because it is also borrowed as immutable >> My refactor holds the borrow too long.
Hydration failed because the server rendered HTML didn't match the client >> There's another place that reads the clock.
here are the logs:⏎  12:01:07 WARN retrying (3/3)⏎  12:01:09 ERROR upload failed: timeout >> Now I can see it: the retry reuses a closed stream.
console output:⏎  [auth] token=undefined⏎  [auth] redirecting >> The logs show that the token is never set.
this is what it prints now⏎  rows: 0⏎  skipped: 412 >> Every row is being skipped, so the check is inverted.
Error: Process completed with exit code 1. >> The workflow failed again. Let me look at the step.
❯ ./deploy.sh⏎./deploy.sh: line 12: syntax error near unexpected token >> My edit broke the quoting.`;
