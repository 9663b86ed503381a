/** Prompts that are no complaint. Many have a complaint's words: design talk, others' reviews, pasted successes. */
export const OTHER_PROMPTS = `
thanks, that works now >> Glad to hear it.
perfect, commit it >> Committed.
that fixed it. next, the settings page >> Great. I'll start with the form.
looks good, open a PR >> I'll create the pull request.
no errors now, nice >> Great, shall I push?
works. can you add a test so it doesn't break again? >> Sure, I'll add a regression test.
run the tests again >> Running them.
try again, I was offline >> Retrying.
do the same thing for the orders table >> I'll apply the same change there.
is the server still running? >> Yes, on the same port.
do we still need this flag? >> Let me check where it is used.
I still want to add dark mode at some point, write it down >> Added to the list.
make sure the old links still work >> I'll add redirects and check them.
what is still left on the plan? >> Two items remain.
keep going >> Continuing with the next step.
no, that's all for today >> Sounds good.
no need, skip the docs >> Understood.
nope, go with the first option >> I'll use the first option.
add an error message when the upload fails >> I'll add it to the form.
show a placeholder if the image is missing >> I'll add a fallback.
write a test for the wrong password case >> I'll add that case.
log failed requests with their status >> Let me look at the client.
retry when the connection is broken >> I'll add a retry with backoff.
why do people prefer composition here? >> Good question. There are two reasons.
why is the sky shader written this way? >> It avoids a branch.
explain how the cache is invalidated >> Here's how it works.
what happens if the token expires? >> The client refreshes it.
which of the two is faster? >> The second, by a little.
how do I run this locally? >> Here are the steps.
now make the title bold >> Done.
also add a cancel button >> I'll add it beside Save.
a bit more padding please >> Increased it.
let's try blue instead >> Changed to blue.
rename it to something shorter >> Renamed.
move the helpers into their own file >> I'll create the module.
bump the version and tag it >> Tagged.
update the readme >> I'll update the usage section.
check the status of the deploy >> It has finished.
check the queue and report anything new >> Nothing new.
any news on the build? >> It is still running.
address the review comments >> Let me read the comments.
the reviewer suggests a shorter name, what do you think >> I agree.
Medium severity: parseConfig() swallows the error from readFile, so a missing file is silently treated as empty. Callers cannot tell the two apart. Consider returning the error. >> Good catch. Let me fix that.
The new retryCount field is never reset after a successful call, which means later failures give up too early. This could cause dropped jobs under load. >> You're right, that's a real bug. Let me fix it.
High: when user_id is null the handler still calls loadProfile, and that throws. The guard on line 40 only covers the empty string. >> You're absolutely right. Let me add the check.
This function does not close the response body when the status is not 200, leaking a connection. Use a deferred close right after checking the error from doRequest(). >> Good catch, fixing the leak.
nit: formatDate and formatDay are now the same. The duplicate is unused and should be removed to avoid confusion in the future. >> You're right. Removing the dead code.
The test does not assert anything about the returned value, so it would still pass if buildIndex() returned the wrong rows. It should compare against expected_rows. >> Fair point. I'll tighten the test.
Potential race: two workers can both see the lock as missing, because checkLock and takeLock are separate calls. The second write then overwrites the first without an error. >> I see the issue. Let me make it atomic.
Review finding: the docs say that max_items defaults to 50, but the code uses 100. The mismatch is inconsistent with the changelog and may cause surprises. >> Good catch, the docs are wrong.
The migration drops the old column before copyValues has run, so existing data is lost on upgrade. The order of the two statements is incorrect. >> You're right, this is a critical bug.
another comment from the bot: the cache key ignores the locale, so getLabel() can return text in the wrong language after a switch >> Valid. Let me include the locale.
Low: the error message is missing the file name, unlike the other failures in this method, which are wrapped with context by withPath(). >> Good catch. Let me fix that for consistency.
CI comment: the exported type UserRow is unused. Remove it or reference it from listUsers, otherwise the lint job will keep warning about it. >> Let me look at the code to verify this finding.
but wouldn't it be simpler to keep both in one table? >> You're right, that is simpler.
hmm, why do we need the extra flag at all? >> Good point, we don't.
but what if two people edit at once? >> Good question. The last write wins.
here is the next ticket: users want to sort by date >> Let me look at the list view.
I've added the key, go ahead >> Continuing.
I restarted it, carry on >> Picking up where I left off.
sorry, my mistake, I was on the wrong tab. it's fine >> No problem.
you're right, let's keep it >> Keeping it as is.
good catch, fix that too >> Fixing it.
stop the dev server when you're done >> Will do.
summarize what we changed >> Here's a summary.
I'd like to book a flight for Tuesday >> Sure. What is your user id?
no, I don't need insurance >> Understood.
I don't have the order number with me >> No problem, I can look it up.
can I get a refund for the second item? >> Let me check the order.
ok that did it >> Great. Want me to commit?
yep working now, thanks >> Good. I'll remove the debug logging.
the error is gone. clean up the logs you added >> Removing the debug output.
no more flicker. ship it >> Pushing now.
finally! commit that >> Committed.
all green >> Then it's ready to merge.
CI passed, merge it >> Merged.
tested on my phone and it's fine >> Great, that confirms the fix.
can't reproduce it anymore, good >> Then the race is closed.
it doesn't crash now. what was the cause? >> The list was read before it had loaded.
nice, no issues. on to the next item >> Starting on the next one.
never mind, it was my vpn >> No problem.
ignore that, I forgot to pull >> No worries.
$ npm test⏎  42 passing (3s) >> All 42 pass.
here's the output:⏎  migrated 120 rows⏎  done in 1.2s >> That looks right. The migration worked.
$ git status⏎  On branch main⏎  nothing to commit, working tree clean >> Everything is committed.
$ node -v⏎v20.11.0 >> That version is fine.
use this as the payload:⏎  { "id": 7, "status": "failed", "error": null } >> I'll model the type on that.
here is the schema⏎  id uuid primary key,⏎  name text not null >> Thanks. I'll write the queries against it.
[Image #1] make it look like this >> I'll match that layout.
[Image #2] looks great now >> Glad you like it.
here's a mockup for the empty state [Image #1] >> I'll build it.
I don't think we need a queue for this, do we? >> You're right, a direct call is enough.
hmm, I'm not sure about the name. other ideas? >> A few options: resolver, locator, registry.
but isn't that what the cache is for? >> You're right, the cache already covers it.
wait, wouldn't that break older clients? >> Good point. They would need a fallback.
actually, let's not do that. keep it simple >> Agreed, I'll drop it.
actually I changed my mind, use tabs >> Switching to tabs.
on second thought, put it back in the header >> Moving it back.
shouldn't this live in the shared package? >> You're right, it belongs there. Moving it.
couldn't we reuse the existing parser? >> Good call. It handles this already.
I'd rather not add a dependency for that >> Understood, I'll write it inline.
I think the second option is better, but without the flag >> Makes sense. Here's the revised plan.
what about users who have no email? >> Good catch, the plan doesn't cover them. I'll add that.
do we handle the case where the file is missing? >> Not yet. Let me add it.
is there anything wrong with doing it in the client? >> Only that the key would be exposed.
what could go wrong with this approach? >> Two things, mainly.
I don't understand the second step, can you explain? >> Sure. It builds the index first.
why did you choose a map here? just curious >> Lookups are by id, so it's the natural fit.
so if I understand correctly, it never blocks? >> Exactly right.
does that mean we can't use the free tier? >> Correct, it needs the paid plan.
I mean in general, not just for this file >> In general, yes.
no, the first one >> Going with the first.
no, leave it >> Leaving it.
no tests needed for this >> Skipping them.
not now, maybe later >> OK, noted.
don't push yet >> I'll keep it local.
don't worry about the warnings >> Ignoring them.
stop, I need to switch branches first >> Stopped.
hold on, let me check with the team >> Sure.
sorry, I hit escape by accident. continue >> Continuing.
you got cut off, go on >> Picking up from there.
the rate limit has reset, try again >> Retrying.
I logged in, try now >> Let me run it again.
one more review pass please >> Reviewing again.
check the comments again, there are new ones >> Let me fetch them.
same for the other two pages >> Applying it to both.
same style as the cards above >> I'll reuse the card style.
keep the behaviour the same, only move the code >> It will be a pure move.
it should still be possible to override it >> I'll keep the option.
are there still any references to the old name? >> Let me search.
anything still missing before we release? >> Only the changelog.
is it still worth doing? >> I think so, for the large inputs.
we still have to write the docs >> I'll do them next.
if the request fails, show a toast and keep the form open >> I'll add the error handling.
it should not crash when the config is empty, add a test for that >> Adding the test.
make the job fail if coverage drops >> I'll add a threshold.
hide the button when there is nothing to export >> I'll add the condition.
write an issue for the bug we found, we'll fix it later >> Created the issue.
document why the old approach didn't work >> Adding a note to the design doc.
write a commit message that explains the bug and the fix >> Here's the message.
list the errors that this endpoint can return >> There are four.
look through the code for bugs >> I'll review it file by file.
resolve the merge conflicts >> Let me look at the conflicts.
rebase on main and fix whatever breaks >> Rebasing now.
remove the unused imports >> Removed.
delete the old script, we don't use it anymore >> Deleted.
revert the experiment, we have the numbers we need >> Reverted.
make it slightly darker >> Darkened it.
a little less rounded >> Reduced the radius.
move it 4px to the left >> Moved.
good. now the same on hover >> Added the hover state.
I like it, but try a serif font >> Switched to a serif.
shorter, and more casual >> Here's a shorter version.
can the text be left aligned instead >> Aligned it left.
swap the two sections >> Swapped.
change "Submit" to "Send" >> Changed.
1. yes 2. no 3. whatever is simplest >> Got it. Proceeding on that basis.
option b >> Going with B.
postgres, and we don't need auth for now >> Understood. Setting it up.
it's in the config folder >> Found it, thanks.
the password is in the env file >> I'll read it from there.
what's the status? >> Three of five tasks are done.
where did we leave off? >> We had just finished the parser.
how do I test this by hand? >> Start the server and open the page.
what does this warning mean? >> It's harmless: the option was renamed.
is this error something we need to care about? it was there before >> No, it's unrelated to our change.
separate topic: the onboarding needs a skip link >> Let me look at the onboarding flow.
next task: the export is slow for big accounts, profile it >> Let me start with a profile.
a customer says invoices lack the tax id. can you add it >> Let me look at the invoice template.
pick up the next issue from the board >> Let me read it.
copilot left some comments, see if they are valid >> Let me go through them.
another model reviewed this and says the lock is not released on error. do you agree? >> That's a valid finding. I'll release it in a finally block.
from the review: this branch is unreachable, and the error is never returned >> Good catch. Removing the dead branch.
P2: the handler does not validate the page size, so a negative value reaches the query >> The reviewer is right. I'll clamp it.
Verify each finding against the current code and only fix it if needed. The timer is not cleared on unmount >> The finding is valid. Let me fix it.
my colleague thinks the retry is wrong, since it is not idempotent. thoughts? >> They have a point.
Stale entry survives a failed write⏎Medium Severity⏎When saveEntry fails, the in-memory map is still updated, so later reads return data that was never stored. The error is logged but not returned. >> Good catch. Let me look at that function.
The error returned by os.Remove is ignored here. If the file cannot be removed, the next run fails with a confusing message. It should be wrapped and returned. >> You're right, that error shouldn't be dropped. Let me fix it.
When the list is empty, pickDefault returns undefined, but the caller dereferences the result without a check. This will crash for new accounts that have no projects yet. >> I see the issue. Let me add the guard.
This test can pass for the wrong reason: it doesn't check that the request was sent, only that no exception was thrown. It would still pass if the call were removed. >> That's a valid point. I'll assert on the request.
The comment says that the function never blocks, but it now waits on the channel. The comment is incorrect and misleading for future readers. >> Good catch, the comment is out of date. Fixing it.
Missing field in the copy⏎High Severity⏎The cloneOptions helper does not copy the timeout field, so any value that is set is lost and the default is used instead. >> The reviewer is right. Let me fix the helper.
Duplicated logic: resolvePath and findRoot do the same thing in two packages. If one is changed and the other is not, the behavior will be inconsistent. >> Agreed. Let me extract a shared helper.
If the process is killed between the two writes, the index is left pointing at a file that doesn't exist, and every later load fails. The write should be atomic. >> This is a real issue. I'll write to a temporary file and rename it.
The check uses a prefix match, which incorrectly treats /api-old as being inside /api. Paths should be compared by segment. >> You're right, that's a bug. Let me fix the comparison.
The same problem exists in updateUser: the transaction is not rolled back when validation fails, so the connection is never released. >> Good catch, the same fix applies there.
Unused parameter⏎Low Severity⏎The verbose argument is no longer read anywhere in runExport, but callers still pass it. >> Let me check the callers and remove it.
This changes the existing behavior: previously a missing key raised KeyError, and now it returns None. Code that relies on the exception will break without any warning. >> That's a fair concern. Let me look at who relies on it.
The effect has no cleanup, so the listener is added again on every render and is never removed. This causes duplicate events and a memory leak. >> I see the problem. Adding the cleanup.
next comment: the regex is not anchored, so invalid ids such as abc123!! are accepted and fail later in the database layer with an unclear error. >> Valid. Let me anchor it.`;
