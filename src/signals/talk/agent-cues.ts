import { Lexicon } from "./words.ts";

/** How agents open a reply, grouped by meaning. The agent has understood the prompt, whatever its wording. */
export const AGENT = new Lexicon({
  concedes: `youre right, you are right, youre absolutely right, you are absolutely right, youre correct, you are correct,
    youre completely right, good catch, fair, fair point, fair enough, right to, tienes razon, tiene razon,
    tem razao, esta certo, tu as raison, vous avez raison, du hast recht, sie haben recht, hai ragione, je hebt gelijk,
    masz rację, haklısın, ты прав, вы правы, bạn nói đúng, おっしゃる通り, おっしゃるとおり, その通り, ご指摘, 確かに, 你说得对,
    你说的对, 您说得对, 你是对的, 确实, 맞습니다, 맞아요, 맞네요, 말씀하신 대로`,
  apologises: `sorry, apologies, i apologize, i apologise, my mistake, my bad, my fault, my error, i was wrong, i missed,
    i forgot, i misread, i misunderstood, i overlooked, i broke, i should have, i shouldnt have, i didnt, i assumed,
    i introduced, i accidentally, i incorrectly, i was, oops, perdon, disculpa, lo siento, mi error, desculpe,
    desculpa, meu erro, desole, pardon, mon erreur, entschuldigung, mein fehler, scusa, przepraszam, извини, извините,
    моя ошибка, xin lỗi, maaf, すみません, 申し訳, 失礼しました, ごめん, 見落と, 抱歉, 对不起, 我的错, 我理解错, 죄송, 제 실수`,
  deeper: `real issue, real problem, real cause, real bug, real fix, actual issue, actual problem, actual cause,
    actual error, root cause, deeper, more carefully, more closely, closer look, step back, different approach,
    another approach, properly, this time, guessing, actually, exactly what, exactly how, now i see, now i understand,
    rethink, from scratch, causa raiz, problema real, verdadero problema, otro enfoque, vrai probleme, vraie cause,
    eigentliche problem, eigentliche ursache, настоящая причина, другой подход, 根本原因, 根本的, 本当の原因,
    別のアプローチ, 別の方法, 改めて, 真正的, 根因, 换个, 仔细, 근본 원인, 진짜 원인, 다른 방법, another angle,
    true cause, underlying, step by step, rather than guess, instead of guessing, reexamine, carefully, causa real,
    mais a fundo, mas detalle, de plus pres, genauer, глубже, 詳しく, 見直, 重新分析, 根本问题, 深入, 자세히,
    다시 분석`,
  persists: `still, persists, same error, same issue, same problem, same failure, my fix, my previous, previous fix,
    last fix, my earlier, earlier fix, my last, my change, wasnt enough, wasnt sufficient, not enough, didnt work,
    didnt fix, didnt help, didnt take, isnt working, not working, again, sigue, todavia, ainda, toujours, immer noch,
    ancora, nadal, все еще, по прежнему, まだ, 依然, 前回の修正, 先ほどの修正, 还是, 仍然, 之前的修复, 之前的修改,
    여전히, 아직, 이전 수정, alone isnt enough, isnt enough, didnt address, didnt solve, didnt resolve, same panic,
    same result, that i added, my edit, my changes, my diagnosis, my assumption, last patch, last change,
    previous change, previous attempt, previous approach, different error, different failure, new error, progress,
    no fue suficiente, cambio anterior, correcao anterior, nao foi suficiente, suffisait pas, nicht gereicht,
    предыдущее исправление, 不十分, 足りません, 私の変更, 刚才的改动, 没有生效, 没有解决, 제 변경, 부족했`,
  diagnoses: `the issue, the problem, the bug, the error, the failure, the cause, the culprit, the fix, i see, ah,
    aha, found it, thats because, that means, caused by, likely, probably, el problema, el error, o problema, o erro,
    le probleme, lerreur, das problem, der fehler, il problema, проблема, причина, 原因, 問題, 问题, 원인, 문제,
    the logs show, the log shows, now i can see, i can see, there must be, must be, is never, isnt being, overridden,
    overrides, the reason, la causa, a causa, la cause, die ursache, 找到, 导致, 때문`,
  investigates: `investigate, debug, dig, trace, diagnose, reproduce, whats happening, whats going on, whats wrong,
    let me check, let me look, let me see, im checking, im tracing, investigar, revisar, verificar, verifier, prufen,
    проверю, 調査, 確認します, 調べ, 排查, 检查, 확인해, 조사, debugging, logging, debug logs, add some logs,
    add logs, instrument, reproducing, tracing, inspect, going wrong, really happens, actually happening, check why,
    see why, find why, find out why, figure out why, the logs, the log, разберусь, デバッグ, 特定, 再現, 定位, 复现,
    日志, 로그, 살펴`,
  mends: `let me fix, ill fix, fixing, fixed, revert, reverting, reverted, restore, undo, correct that, corregir,
    corrigir, corriger, korrigieren, исправлю, 修正, 戻します, 修复, 수정`,
  heeds: `got it, understood, agreed, good point, good call, noted, right, i understand, entendido, entendi, compris,
    verstanden, понял, 了解, 承知, なるほど, 明白, 알겠`,
  obliges: `done, sure, great, perfect, glad, great idea, good idea, good question, great question, ill start, let me start,
    ill create, ill add, committed, pushed, merged, created, heres, here is, listo, pronto, 完了, 作成しました, 完成, 완료`,
});

/** Words that say nothing of what a prompt is about. */
export const COMMON = `about above actually after again also already always another anything around back because been before
  being below better both cant change changes check code could current currently didnt does doesnt doing done dont each
  else error even every file files first from getting going good have here into isnt issue just know last lets like look
  looking looks make maybe mean more much need needs never next nope nothing okay only other over please problem really
  right same seeing seems should show shows some something still such sure take than that thats their them then there these
  they thing think this those though through tried trying used using very want well were what whats when where which while
  will with without work working works would wrong yeah your youre
  ahora como cuando esta este esto para pero porque sigue todavia agora ainda isso mais quando voce avec cest dans encore
  pour toujours aber auch eine immer jetzt nicht noch wird если когда теперь чтобы`;
