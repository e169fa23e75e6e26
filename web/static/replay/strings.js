import { translated } from "../kit/i18n.js";

export const t = translated(
  {
    play: "Replay",
    pause: "Pause the replay",
    speed: "Speed",
    position: "Moment in the session",
    toEnd: "To the end",
    toLive: "Back to live",
    sound: "Turn the sound off",
    soundOn: "Turn the sound on",
    noAudio: "This line's audio could not be played.",
    bookmark: "Bookmark",
    addNote: "Add a note",
    note: (/** @type {string} */ time) => `Note at ${time}`,
    bookmarked: (/** @type {string} */ time) => `Bookmarked at ${time}`,
  },
  {
    play: "再生",
    pause: "再生を一時停止",
    speed: "再生速度",
    position: "再生位置",
    toEnd: "最後へ",
    toLive: "ライブに戻る",
    sound: "音を消す",
    soundOn: "音を出す",
    noAudio: "この発言の音声を再生できませんでした。",
    bookmark: "しおり",
    addNote: "メモを付ける",
    note: (time) => `${time} のメモ`,
    bookmarked: (time) => `${time} にしおりを付けました`,
  },
);
