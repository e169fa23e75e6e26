/** By the server's own words, with {} for each part that varies. The first that fits is used. */
export const JAPANESE = {
  // Sessions and links
  "There is no such session. It may have been erased.":
    "この記録は見つかりません。消去された可能性があります。",
  "This session is not live.": "この記録は進行中ではありません。",
  "This session is over.": "この記録は終了しています。",
  "This session is not taking microphones.": "この記録には、いまマイクをつなげません。",
  "Another session is under way. Pause or stop it first.":
    "別の記録が進行中です。先に一時停止するか、終了してください。",
  "Only the room that holds this session can change it.":
    "変更できるのは、この記録を持っている教室だけです。",
  "This link does not allow that.": "このリンクでは、その操作はできません。",
  "This page needs its link from the teacher.": "先生から受け取ったリンクで開いてください。",
  "Too many requests. Wait a moment.": "アクセスが多すぎます。少し待ってください。",
  "Too many wrong codes. Wait, or scan the QR code.":
    "コードの間違いが続きました。しばらく待つか、QRコードを読み取ってください。",
  "The expiry must be a date after today, as YYYY-MM-DD.":
    "消去する日には、明日以降の日付を指定してください。",
  "A search may have at most {} characters.": "検索できるのは {1} 文字までです。",
  "No audio was kept for this line.": "この行の音声は保存されていません。",
  "This session has no labels to train on. Correct a link, or hand in a judge's sheet.":
    "学習に使えるデータがありません。つながりを修正するか、シートを提出してください。",

  // Lessons
  "There is no such group.": "その班は見つかりません。",
  "There is no such person.": "その人は見つかりません。",
  "There is no such line.": "その行は見つかりません。",
  "There is nothing to undo.": "元に戻せる操作はありません。",
  "A name cannot be empty.": "名前を入力してください。",
  "Somebody is in two groups.": "2つの班に入っている人がいます。",
  "That group's phase is over.": "その班の活動は終わっています。",
  "A group has at most {} members.": "1つの班は {1} 人までです。",
  "{} has no members. Add some, or give it a table device.":
    "{1} に誰もいません。人を入れるか、端末1台の班にしてください。",
  "A line can only answer an earlier line of the same group.":
    "つなげられるのは、同じ班の、より前の行だけです。",

  // Rounds
  "A debate needs its motion.": "論題を入力してください。",
  "a debate needs its motion.": "論題が必要です。",
  "A debate needs its motion as well as its format.": "形式のほかに、論題も入力してください。",
  "Name the speakers, or use one microphone.": "話者の名前を入れるか、マイク1本にしてください。",
  "The first speech has not begun.": "最初のスピーチがまだ始まっていません。",
  "The last speech is over.": "直前のスピーチは終わっています。",
  "No speech is running.": "進行中のスピーチがありません。",
  "There is no such speech.": "そのスピーチは見つかりません。",
  "That speech has not begun.": "そのスピーチはまだ始まっていません。",
  "That moment has not come yet.": "まだ来ていない時刻は指定できません。",
  "A speech must begin between its neighbours.": "開始は、前後のスピーチの間にしてください。",
  "A speech cannot end before it begins.": "スピーチの終了が、開始より前になっています。",
  "A point of information cannot end before it begins.": "POI の終了が、開始より前になっています。",
  "The speeches have changed. Look again.": "スピーチが変更されました。もう一度確認してください。",
  "Nothing of that speech was heard.": "そのスピーチは何も聞き取れていません。",
  "Judges have marked this speech or a later one, so it must stay.":
    "このスピーチかそれ以降が採点済みのため、取り除けません。",
  "{} has no points of information.": "{1} には POI がありません。",
  "{} has no preparation time.": "{1} には準備時間がありません。",
  "A round has at most {} judges.": "ジャッジは {1} 人までです。",
  "This sheet has been handed in.": "このシートは提出済みです。",
  "Mark the sheet and name a winner first.": "先に採点して、勝者を選んでください。",

  // Microphones, storage and models
  "{} Others have the same name, so choose it again.":
    "{1}同じ名前の機器があるため、選び直してください。",
  "{} is not plugged in.": "{1} が接続されていません。",
  "{} has stopped sending sound.": "{1} から音が届かなくなりました。",
  "{} could not be opened: {}.": "{1} を開けません（{2}）。",
  "{} has no channel {}.": "{1} にチャンネル {2} はありません。",
  "This computer's sound system did not answer.": "このパソコンの音声システムが応答しません。",
  "The certificate {} expired on {}.": "証明書 {1} の有効期限は {2} に切れています。",
  "talktree cannot listen on {}, port {}: {}. Choose another.":
    "{1} のポート {2} を使えません（{3}）。別のものを指定してください。",
  "The files in {} could not be read or saved: {}":
    "{1} のファイルを読み書きできません。ディスクの空きを確認してください（{2}）。",
  "Another talktree has this session open.": "別の talktree がこの記録を開いています。",
  "Another program is reading this session. Close it and erase again.":
    "別のプログラムがこの記録を読んでいます。閉じてから、もう一度消去してください。",
  "{} is not a talktree session.": "{1} は talktree の記録ではありません。",
  "{} was saved by a newer talktree. Upgrade to open it.":
    "{1} は新しい talktree で保存されています。更新すると開けます。",
  "The model {} could not be fetched ({}). Check its name and the internet connection, which is needed only once, or give a folder that holds it.":
    "モデル {1} を取得できません（{2}）。名前とインターネット接続を確認してください。接続が必要なのは初回だけです。",
  "The language could not be told ({}). Please name it.":
    "言語を判別できません（{1}）。言語を指定してください。",
  "No `talktree worker` is answering on Kafka.":
    "Kafka 上に応答する talktree worker がありません。",

  // Recordings
  "An upload may be at most 20 GB. Use `talktree analyze` for more.":
    "読み込めるのは 20 GB までです。それ以上は talktree analyze を使ってください。",
  "Bring in one transcript at a time.": "文字起こしは1つずつ読み込んでください。",
  "Two files are both called {}.": "{1} という名前のファイルが2つあります。",
  "Windows does not allow the name {}. Rename the file.":
    "{1} は Windows で使えない名前です。名前を変えてください。",
  "{} is empty.": "{1} は空です。",
  "{} is empty: it holds no audio samples.": "{1} には音が入っていません。",
  "{} has no audio in it that can be decoded.": "{1} には読み取れる音声がありません。",
  "{} cannot be read as audio or video: {}.": "{1} は音声や動画として読めません（{2}）。",
  "{} is damaged at about {} s.": "{1} は {2} 秒あたりで壊れています。",
  "{} is longer than the limit of {} hours.": "{1} は上限の {2} 時間を超えています。",
  "{} holds no audio or video files, nor folders of them.": "{1} には音声や動画がありません。",
  "{} holds {} recordings; at most {} can be read.":
    "{1} には録音が {2} 個あります。読み込めるのは {3} 個までです。",
  "{} has {} tracks; a group has at most {}.":
    "{1} にはトラックが {2} 本あります。1つの班は {3} 本までです。",

  // Transcripts
  "{} is not a transcript. Save it as one of: {}.":
    "{1} は文字起こしとして読めません。{2} のいずれかで保存してください。",
  "{}: it holds no utterances.": "{1} には発言がありません。",
  "it holds more than {} MB. Split it into smaller files.":
    "{1} MB を超えています。ファイルを分けてください。",
  "it has more than {} rows. Split it into smaller files.":
    "{1} 行を超えています。ファイルを分けてください。",
  "it is not text in an encoding that can be read. Save it as UTF-8.":
    "文字コードを読み取れません。UTF-8 で保存してください。",
  "it is not an .xlsx workbook, or is damaged or has a password. Save it again from Excel, without one.":
    ".xlsx ではないか、壊れているか、パスワードがあります。Excel でパスワードなしで保存し直してください。",
  "it has no subtitles: no line gives a start --> end.": "「開始 --> 終了」の行がありません。",
  "it ends at {} s, before it starts at {} s.": "終了（{1} 秒）が開始（{2} 秒）より前です。",
  "the id {} has already been used.": "ID {1} が重複しています。",
  "the dates {} and {} differ, and must be written as 2025-01-31.":
    "日付 {1} と {2} が異なります。2025-01-31 の形で書いてください。",
  "{} is not a time. Write seconds (83.5) or 1:23.5.":
    "{1} は時刻として読めません。秒数（83.5）か 1:23.5 の形で書いてください。",
  "line {}: {} is not a cue's start and end.": "{1} 行目: {2} は字幕の開始と終了として読めません。",
  "line {}: no speaker is named here or just below. Begin each turn with a name and a colon, as in 'Mika: I think so'.":
    "{1} 行目: 話者の名前がありません。「ミカ：そう思う」のように、名前とコロンで始めてください。",
  "row {}: it has more cells than the table's {} columns. Put quotation marks around text that contains {}.":
    "{1} 行目: 表の {2} 列より多くのセルがあります。{3} を含む文は引用符で囲んでください。",
  "row {}: a quotation mark is out of place or never closed, or a cell is too long ({}).":
    "{1} 行目: 引用符が閉じていないか、位置が違うか、セルが長すぎます（{2}）。",

  // Where in a file the fault is
  "line {}: {}": "{1} 行目: {2}",
  "row {}: {}": "{1} 行目: {2}",
  "{}: {}": "{1}: {2}",
};
