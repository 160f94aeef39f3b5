/// <reference path="./stopword.d.ts" />
// Loaded only for text that is not English.
import * as lists from "stopword";
import type { Language } from "../language.js";

/** A list of the `stopword` package, the function words that it lacks, and the content words that it has. */
type EditedList = [list: readonly string[], add: string, remove?: string];

const LISTS: Record<Exclude<Language, "en">, EditedList> = {
  es: [
    lists.spa,
    `además algo algún alguna algunas alguno algunos ante antes aquel aquella aquí así aún aunque cada casi cómo
    cuales cualquier cuya cuyo debe debido dentro después e ellas ellos entonces entre era eran eres es
    esa esas esos esta está estaba estaban estamos están estar estas este esto estos estoy fue fuera
    fueron ha haber había habían hace hacer hacia han has hay he hemos hizo incluso les luego mas menos
    mientras mis misma mismo mismos mucha muchas mucho muchos nada nuestra nuestro nuestros nunca otra
    otras otros pueden puede podría pudo pues quienes sea sean según ser será sería si sido siempre
    siendo sino solo sólo somos son soy tal tan tanto tener tenía tengo tiene tienen toda todas todavía
    todo todos tras través tus tuvo u unas unos usted varias varios vez yo`,
  ],
  fr: [
    lists.fra,
    `afin ainsi alors après assez aucun aucune aussi autre autres avant beaucoup bien car celle celles
    celui cependant certaines certains ceux chaque chez ci comme comment contre déjà depuis dès doit
    doivent donc dont elles encore enfin ensuite entre également fait faut font jamais là lequel
    laquelle lors lorsque moins ni non parce parfois pendant peu peut peuvent plus plusieurs plutôt
    pourquoi pourra pouvez puis puisque quand quelque quelques quoi rien selon si sinon sous souvent tel
    telle tels toujours tous tout toute toutes très trop vers via voici ça`,
    "avions c d",
  ],
  de: [
    lists.deu,
    `bzw ca dh etc usw zb aufgrund beispielsweise beide bereits dennoch deren derzeit ebenfalls eher etwa
    geben gebe gegeben hätte hätten innerhalb insgesamt jährige jährigen jähriger könne könnten lässt laut ließ
    mehrere mehreren mehrerer müsse müsste müssten sei seien seitens sogar sollten somit sondern trotz
    trotzdem vieles wäre wären weshalb wieso wobei worden zudem zufolge zuletzt zumindest zuvor`,
    `beispiel bekannt besser besten dasein ehrlich ei ende ernst gott gross grosse grossen grosser
    grosses groß große großen großer großes gut gute guter gutes hoch jahr jahre jahren kleine kleinen
    kleiner kleines kurz lang lange leicht mann mensch menschen mittel morgen neue neuen offen ordnung
    recht rechte rechten rechter rechtes richtig sache satt schlecht schluss startseite suche tag tage
    tagen teil tel tritt uhr weg wissen zeit b c d e f g j k q r v x z`,
  ],
  pt: [
    lists.por,
    `ainda algum alguma alguns antes apenas após aqui assim cada desde deve é então era eram está estão
    estava estou foi foram há havia onde outra outras outro outros pode podem pois porque são seja sendo
    ser será sido sobre sou tão tem têm tenho ter tinha toda todas todo todos tudo vai`,
  ],
  it: [
    lists.ita,
    `alcuni alcune allora altra altre altri altro ancora ciò così dopo essere già mentre molti molto ogni
    oltre però poi può possono quando quindi senza solo sempre tutta tutte fra`,
    "c",
  ],
  nl: [
    lists.nld,
    `alle alleen deze echter elke hadden jij jullie moeten onze tussen veel waar wanneer welke werden
    wordt zeer zoals zullen`,
  ],
  sv: [
    lists.swe,
    "är på av de",
    `beslut beslutat beslutit bra bäst bättre dag dagar dagarna dagen del delen enkel enkelt enkla fin
    god goda godare godast gott hög höger högre högst lätt lättare lättast likställd likställda lilla
    liten litet långsam långsammare långsammast långsamt låt nummer rätt små stor stora stort större
    störst sämre sämst viktig viktigare viktigast viktigt vänster vänstra värre`,
  ],
  da: [lists.dan, "", "far god godt lav lille mand ny nyt stor store tag"],
  no: [lists.nob, "", "mann"],
  fi: [
    lists.fin,
    "en minä sinä me te he ne tämä tuo jos niin nyt vielä sitten koska mitä mikä olen olla",
    "kauden kaudella osa",
  ],
  pl: [lists.pol, "", "dobrze sposób"],
  cs: [lists.ces, "", "chuti den dobrý nové nový strana tipy téma večer zprávy článku články"],
  hu: [lists.hun, "", "cikk cikkek cikkeket jó jól jobban nagy nagyobb új újabb rossz idő ember emberek ház"],
  ro: [lists.ron, "și în", "acord bucur caut fata frumos graţie halbă nevoie noroc timp vreme"],
  tr: [lists.tur, "", "iyi"],
  id: [
    lists.ind,
    "",
    `baik baru besar bapak ibu bulan hari jawab jawaban kasus kecil kerja bekerja lama masalah masa
    minggu panjang penting soal tahun tempat tinggi waktu`,
  ],
  vi: [lists.vie, "các hay họ tôi mình thể sau", "chuyện việc"],
  ru: [
    lists.rus,
    `будут некоторые некоторых бывает была было вместе вся где-то другие других другим его её ещё затем из-за именно иногда
    их каждый как кроме которая которого которое которой котором которую которые который которым которых
    либо между менее многие могут наиболее например несколько нём них обычно около однако один одна
    одним одной одного оно очень поскольку поэтому свои своих своей своего свой себе среди стал стала
    стали стало та так также такие таким таких те тех ту хотя чём эта этим этих являются является`,
    "лучше",
  ],
  uk: [lists.ukr, "і й в у на не що з із та як це до за а але є який яка які також ще по чи"],
  bg: [
    lists.bul,
    "",
    `автентичен време глас година години годишен ден дни добра добре добро добър евтин екип живот забавям
    заспал лесен лесно лош мек месец мокър нов нова нови новина равен равна син смях харесва часа юмрук`,
  ],
  el: [
    lists.ell,
    `αλλά από αυτά αυτές αυτή αυτό αυτός είναι είχε έχει έχουν ένα ένας ενώ ή ήταν κατά μετά μια μία όμως
    όπως όταν ότι οποία οποίο πολύ προς πως σας στα στις στους της τις τους ως μου μας`,
  ],
  ar: [
    lists.ara,
    "إن أو أي كانت ليس ذلك بعد",
    `اعلنت ايار برس حار زيارة سنة سنوات شخصا صباح عام عاما عامة عين قوة كرب لقاء للامم لوكالة مايو مساء
    نهاية يوم اليوم الوقت`,
  ],
  fa: [
    lists.fas,
    "و در به از که این را با است آن یک می ها های شده شد بود هم هر ما من او آنها خود کرد کند شود بر تا یا",
  ],
  he: [lists.heb, "", "דרך נגר"],
  hi: [lists.hin, "आज क्या कैसे क्यों गई गए तथा मैं मेरा मेरी रही हम हमें हूँ होगा", "घर वर्ग वरग साबुत"],
  bn: [lists.ben, "", "কাজ দিন নতুন"],
  th: [
    lists.tha,
    `ก็ได้ ก็ตาม ไม่มี คน ฉัน ซึ่งเป็น ดังนั้น ตัว ตน ทั่วไป ทั้งหมด ทำ ทำให้ เท่านั้น นั่น นำ ใด ผม ผู้ พวก พวกเขา
    เพียง มัก มัน มากกว่า มากมาย แม้ ไม่ได้ ยิ่ง ล้วน สามารถ สำหรับ สิ่ง เหล่า เหล่านี้ อัน อื่น อื่นๆ
    ครับ ค่ะ นะ ไหม ใช้ แก่ จน จนถึง บน ภายใน ณ เกี่ยว เกี่ยวกับ ประมาณ สู่ ๆ นี่ เธอ ละ ในปี`,
    "ผล วัน ส่ง เปิด",
  ],
  zh: [
    lists.zho,
    `中的 另 一个 一些 一种 一样 上 下 不同 不会 不是 不能 与其 且 两 为了 之一 之前 之后
    之间 也是 从 他们 他的 以 以及 以下 任何 但 但是 作为 你的 使 例如 其 其中 其他
    其它 内 再 出 则 前 包括 即 去 只 只有 可 可以 可能 同时 后 因 因为 因此 如
    如何 如果 它 它们 它的 对于 将 尽管 就是 已经 并且 并不 应 应该 当 很多 必须 您
    成为 我们 我的 或者 所 所以 所有 才 接 无 是否 是一 是在 最 有些 有关 没 没有
    然后 然而 用 由 由于 甚至 的是 相 种 给 而 而且 能 能够 自 自己 至 虽然 被 要
    让 许多 起 还是 还有 这个 这些 这是 这样 这种 进行 通常 通过 那么 那些 都是 需要
    非常 什么 怎么 关于 根据 于是 位 次 者 过 仅 這 這個 這些 們 我們 他們 個 一個
    為 與 於 對 說 會 來 還 沒有 從 將 後 時 讓 過 並 嗎 什麼
    里 比 约 较 未 仍 若 却 需 先 称 据 占 受 太 掉 三 万 亿`,
    "年 月 日 小",
  ],
  ja: [
    lists.jpn,
    `あなた ありま しょう あります ありません あるいは いくつか います いずれ おそらく かも けど こちら
    これら さまざま しかしながら しない します しました しません すなわち すべて すると
    そこ それら たとえば だけ ついて つまり できます できません でしょう ですが どの
    なければ なります なりません にとって ました ましょう ません もちろん ください られます
    れます 私 僕 的 等 各 為 事 時 中 上 前 後 他 方 的な 場合 必要 多く 同じ
    以下 対して 関する 行う 使う 使い 使って これらの 他の なぜなら ことに ことが ことは 第 際`,
  ],
  ko: [
    lists.kor,
    "수 있는 있습니다 없다 하는 한다 합니다 했다 된다 대한 위해 통해 너무 정말 더 은 는 도",
    "시간 전자 좋아 아이 구토하다 도착하다",
  ],
};

/** The words, separated by white space. */
export function stopList(language: Exclude<Language, "en">): string {
  const [list, add, remove = ""] = LISTS[language];
  const content = new Set(remove.split(/\s+/));
  // An entry of several words would otherwise stop each of them.
  const kept = list.filter((word) => !content.has(word) && !/\s/.test(word));
  return `${kept.join(" ")} ${add}`.trim();
}
