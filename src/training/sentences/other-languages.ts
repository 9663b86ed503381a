/** Complaints in languages other than English. */
export const FOREIGN_COMPLAINTS = `
sigue sin funcionar >> Perdón, voy a buscar la causa raíz.
me da el mismo error >> El problema es otro. Voy a investigar.
no, te dije que no cambiaras eso >> Tienes razón, lo revierto.
todavía no aparece el botón >> Voy a revisar por qué.
está mal, ahora se ve peor >> Disculpa, voy a corregir eso.
ainda não funciona >> Desculpe, vou investigar a causa raiz.
continua dando o mesmo erro >> Você tem razão, o problema é outro.
não resolveu, a tela sumiu >> Meu erro. Vou corrigir.
ça ne marche toujours pas >> Désolé, je cherche le vrai problème.
même erreur qu'avant >> Tu as raison, je vais vérifier.
non, je t'ai dit de garder le titre >> Pardon, je vais corriger.
geht immer noch nicht >> Entschuldigung, ich suche die eigentliche Ursache.
der gleiche Fehler kommt wieder >> Du hast recht, das Problem liegt woanders.
das ist falsch, die Liste fehlt >> Mein Fehler, ich werde das korrigieren.
ancora non funziona >> Hai ragione, il problema è un altro.
stesso errore di prima >> Scusa, guardo meglio.
het werkt nog steeds niet >> Je hebt gelijk, ik kijk opnieuw.
nadal nie działa >> Przepraszam, sprawdzę to dokładniej.
hala çalışmıyor, aynı hata >> Haklısın, tekrar bakıyorum.
всё ещё не работает >> Извините, проверю ещё раз.
не помогло, та же ошибка >> Вы правы, настоящая причина в другом.
я же просил не трогать этот файл >> Моя ошибка, исправлю.
vẫn bị lỗi >> Xin lỗi, để tôi kiểm tra lại.
masih tidak bisa >> Maaf, saya periksa lagi.
まだ直っていません >> 申し訳ありません。根本原因を調査します。
同じエラーが出ます >> 前回の修正では不十分でした。
変わらないです >> すみません、別のアプローチを試します。
違う、そうじゃなくて右側のボタン >> 失礼しました。修正します。
画像が表示されない >> 原因を確認します。
動かないよ >> 問題を調べます。
レイアウトがおかしい。戻して >> おっしゃる通りです。戻します。
还是不行 >> 抱歉，让我仔细排查根本原因。
还是报错，同样的问题 >> 之前的修复没有生效。
不对，我说的是另一个页面 >> 你说得对，我理解错了。
点击之后没反应 >> 让我检查一下问题。
你怎么把配置删了 >> 对不起，我来修复。
아직도 안 돼요 >> 죄송합니다. 근본 원인을 찾아보겠습니다.
똑같은 에러가 나요 >> 이전 수정으로는 부족했습니다.
아니 그게 아니라 위쪽 메뉴 >> 맞습니다, 제 실수입니다.
여전히 화면에 안 보여 >> 원인을 확인해 보겠습니다.
sigue pasando lo mismo >> Voy a revisar con más detalle qué está pasando.
nada, el modal sigue sin cerrarse >> El problema es que el evento no llega.
ya reinicié y no cambió nada >> Entonces no es la caché. Déjame investigar.
ahora me sale otro error al guardar >> Veo el problema. Falta un campo.
no se ve la imagen >> Déjame revisar la ruta.
volvió a fallar el despliegue >> Voy a revisar los logs.
no se arregló, la tabla queda vacía >> Tienes razón, mi cambio anterior no fue suficiente.
otra vez lo mismo, no me deja entrar >> Lo siento. Voy a buscar la causa real.
continua igual >> Vou investigar mais a fundo.
testei aqui e o botão ainda não faz nada >> O problema é que o evento não dispara.
deu erro de novo no build >> Vou verificar o log.
agora a página fica em branco >> Minha alteração causou isso. Vou corrigir.
não mudou nada, já limpei o cache >> Entendi, a causa é outra. Vou analisar.
não foi isso que eu pedi >> Desculpe, entendi errado.
o problema persiste no celular >> A correção anterior não foi suficiente.
toujours rien à l'écran >> Je vais regarder de plus près.
j'ai relancé, c'est pareil >> Le problème vient d'ailleurs. Je vérifie.
ça plante encore au démarrage >> Je vois le problème.
le bouton ne fait rien >> Je vérifie le gestionnaire.
ce n'est pas corrigé, la liste est vide >> Mon correctif ne suffisait pas.
leider keine Änderung >> Ich schaue mir das genauer an.
das Bild wird immer noch nicht angezeigt >> Das Problem ist der Pfad.
jetzt kommt eine andere Fehlermeldung >> Ich sehe das Problem.
hab neu gestartet, passiert nichts >> Dann liegt es nicht am Cache. Ich prüfe das.
das Problem besteht weiterhin >> Mein letzter Fix hat nicht gereicht.
non è cambiato niente >> Controllo meglio la causa.
continua a dare errore al salvataggio >> Il problema è nella validazione.
nog steeds dezelfde foutmelding >> Ik zoek de echte oorzaak.
dalej to samo, nic się nie zmieniło >> Sprawdzę prawdziwą przyczynę.
yine olmadı, sayfa açılmıyor >> Sorunu daha detaylı inceliyorum.
düzelmedi, sorun devam ediyor >> Özür dilerim, asıl nedeni arıyorum.
ничего не поменялось >> Давайте разберусь глубже.
опять падает при запуске >> Вижу проблему. Сейчас исправлю.
кнопка по-прежнему не нажимается >> Предыдущее исправление не сработало.
теперь другая ошибка >> Проблема в схеме. Проверю.
перезапустил, всё так же пусто >> Значит, причина не в кэше.
все ще не працює >> Перевірю ще раз.
vẫn chưa được, không thấy gì thay đổi >> Để tôi tìm nguyên nhân thật sự.
masih error yang sama >> Saya cek lagi penyebabnya.
まだエラーになります >> エラーの原因を詳しく調べます。
やっぱり表示されないです >> 先ほどの修正では足りませんでした。もう一度確認します。
再起動しましたが、状況は同じです >> キャッシュの問題ではなさそうです。原因を調査します。
ボタンを押しても何も起きない >> イベントが届いていないようです。確認します。
今度は別のエラーが出ました >> エラーの内容を確認します。
CIがまた落ちてます >> 失敗したログを確認します。
直ってないよ。ちゃんと確認して >> 申し訳ありません。実際に動かして確認します。
修正後も保存されません >> 原因がわかりました。保存処理が呼ばれていません。
画面が真っ白になった >> 私の変更が原因です。修正します。
まだ少しずれています >> 余白の計算を見直します。
テストが通らないままです >> 失敗しているテストを確認します。
改善していません >> 別の原因を調査します。
さっきも言ったけど、そのファイルは触らないで >> 失礼しました。元に戻します。
ダメでした >> デバッグログを追加して原因を特定します。
問題が再発しました >> 根本原因を調べ直します。
还是一样的 >> 让我重新分析一下原因。
问题依然存在 >> 看来之前的修改没有解决根本问题。
刷新了还是没有显示 >> 我再仔细检查一下渲染逻辑。
又报错了 >> 我看一下错误日志。
现在页面白屏了 >> 是我刚才的改动导致的，马上修复。
没有效果 >> 让我加一些日志来定位问题。
重启之后也不行 >> 那就不是缓存的问题，我继续排查。
数据还是不对 >> 找到原因了，统计的字段错了。
打不开了 >> 我来排查启动失败的原因。
你根本没改好，自己测一下 >> 抱歉，我先复现一下问题。
按钮点不了 >> 问题在于按钮被遮挡了。
說過了不要改這個檔案 >> 抱歉，我馬上還原。
還是沒有出現 >> 讓我再檢查一次原因。
아직도 같은 문제가 발생해 >> 원인을 다시 분석해 보겠습니다.
새로고침해도 그대로야 >> 이전 수정이 적용되지 않은 것 같습니다. 확인해 보겠습니다.
버튼 눌러도 반응이 없어 >> 이벤트가 전달되지 않는 문제입니다.
또 에러 났어 >> 에러 로그를 확인하겠습니다.
수정이 안 됐는데? >> 죄송합니다. 다시 확인하겠습니다.
이번엔 화면이 안 떠 >> 제 변경 때문입니다. 수정하겠습니다.
빌드가 계속 실패해 >> 실패 원인을 찾아보겠습니다.
안돼 >> 다른 방법으로 접근해 보겠습니다.
바뀐 게 없어요 >> 원인을 더 자세히 살펴보겠습니다.`;

/** Other prompts in those languages. */
export const FOREIGN_PROMPTS = `
gracias, ya funciona >> Perfecto.
ahora agrega un filtro por fecha >> Voy a agregar el filtro.
sí, sigue con el siguiente paso >> Listo.
explica cómo funciona el enrutador >> Funciona así.
funcionou, obrigado >> Ótimo.
crie um teste para essa função >> Vou criar o teste.
sim, continua >> Pronto.
parfait, merci >> Avec plaisir.
ajoute une page de contact >> Je crée la page.
utilise toujours des guillemets simples >> Compris.
danke, das passt >> Gern.
erstelle bitte einen Test dafür >> Ich lege den Test an.
perfetto, aggiungi la documentazione >> La aggiungo.
dodaj przycisk zapisu >> Dodaję przycisk.
şimdi bir arama kutusu ekle >> Ekliyorum.
отлично, заработало >> Рад помочь.
добавь сортировку по имени >> Добавляю.
thêm nút đăng xuất >> Tôi sẽ thêm nút.
tolong buat halaman profil >> Saya buat sekarang.
直りました、ありがとう >> よかったです。
コミットしてプッシュして >> 完了しました。
検索機能を追加してください >> 実装します。
この関数の役割を教えて >> 説明します。
はい、続けてください >> 次に進みます。
エラー処理を追加して >> 追加します。
テストも書いて >> テストを作成しました。
可以了，提交吧 >> 已完成。
添加一个导出按钮 >> 我来实现。
用队列还是用定时任务比较好 >> 建议用队列。
解释一下这段代码 >> 这段代码分三步。
继续 >> 好的。
좋아, 커밋해줘 >> 완료했습니다.
로그인 페이지 추가해줘 >> 구현하겠습니다.
이 코드 설명해줘 >> 설명드리겠습니다.
계속 진행해 >> 다음 단계로 넘어갑니다.
listo, haz commit y sube los cambios >> Hecho.
ya no da error, sigamos con el login >> Perfecto, empiezo con el login.
no hace falta, déjalo así >> De acuerdo.
¿no sería mejor usar una sola tabla? >> Tienes razón, es más simple.
muestra un mensaje si falla la carga >> Voy a añadir el mensaje.
¿qué falta todavía del plan? >> Quedan dos tareas.
haz lo mismo en la otra pantalla >> Lo aplico ahí también.
agora deu certo, pode commitar >> Feito.
não precisa de teste para isso >> Certo.
o que ainda falta fazer? >> Faltam dois itens.
deixe o título um pouco maior >> Aumentei o título.
faça o mesmo na página de pedidos >> Vou aplicar lá também.
qual a diferença entre as duas opções? >> A primeira é mais simples.
c'est bon, tu peux pousser >> C'est fait.
pas besoin de documentation >> Entendu.
est-ce qu'on ne pourrait pas simplifier ? >> Oui, tu as raison.
affiche un message en cas d'erreur >> J'ajoute le message.
fais pareil pour le pied de page >> Je m'en occupe.
jetzt geht es, bitte committen >> Erledigt.
das brauchen wir nicht >> Verstanden, ich lasse es weg.
was fehlt noch im Plan? >> Noch zwei Punkte.
zeig eine Meldung, wenn der Upload fehlschlägt >> Ich ergänze die Meldung.
mach die Schrift etwas größer >> Ich passe die Größe an.
ora funziona, fai il commit >> Fatto.
top, voeg nu een zoekveld toe >> Ik voeg het toe.
działa, zrób commit >> Gotowe.
tamam, şimdi testleri yaz >> Testleri yazıyorum.
теперь всё работает, закоммить >> Готово.
не надо, оставь как есть >> Хорошо.
а не проще ли хранить это в одной таблице? >> Да, так проще.
сделай то же самое для заказов >> Сделаю.
что ещё осталось по плану? >> Осталось два пункта.
được rồi, commit đi >> Đã commit.
sudah bisa, lanjut ke halaman berikutnya >> Baik, saya lanjutkan.
表示されるようになりました。PRを作ってください >> PRを作成します。
問題ないです。マージしてください >> マージしました。
まだコミットしないでください >> 承知しました。
残っているタスクはありますか？ >> 残りは二つです。
この設定は必要ないのでは？ >> 確かに不要です。削除します。
他のページも同じようにしてください >> 同じ変更を適用します。
失敗したときはメッセージを出すようにしたい >> エラー表示を実装します。
レビューのコメントに対応して >> コメントを確認します。
もう少し余白を広げて >> 余白を調整しました。
どちらの方法がいいと思いますか >> 一つ目をおすすめします。
READMEを更新しておいて >> READMEを更新します。
もう一度テストを実行して >> テストを実行します。
现在正常了，推送吧 >> 已推送。
没问题，继续下一个 >> 好的，开始下一个任务。
不用写测试了 >> 好的。
还有哪些没做完？ >> 还剩两项。
这里是不是可以简化一下？ >> 你说得对，可以简化。
其他页面也做同样的修改 >> 我来统一修改。
失败的时候给用户一个提示 >> 我来添加错误提示。
把字体调大一点 >> 已调整。
帮我看一下这个项目的结构 >> 让我先看一下目录。
處理一下審查意見 >> 我先看一下留言。
이제 잘 된다. 푸시해줘 >> 푸시했습니다.
테스트는 안 해도 돼 >> 알겠습니다.
아직 남은 작업 있어? >> 두 가지가 남았습니다.
다른 페이지도 똑같이 해줘 >> 동일하게 적용하겠습니다.
실패하면 알림을 보여주도록 해줘 >> 알림을 추가하겠습니다.
이거 더 간단하게 할 수 없을까? >> 네, 가능합니다.
글자 조금만 키워줘 >> 크기를 조정했습니다.
리뷰 코멘트 확인해줘 >> 코멘트를 확인하겠습니다.`;
