/* Written for this project, by part of speech. An apostrophe ends a word, so the lists hold the
 * pieces of contractions. */
#include "command/text/language.h"

static const char english[] =
    /* articles and quantifiers */
    "an the this that these those all another any both each either enough every few least less "
    "many more most much neither no none other others own same several some such one two three "
    /* pronouns */
    "me my mine myself we us our ours ourselves you your yours yourself yourselves he him his "
    "himself she her hers herself it its itself they them their theirs themselves who whom whose "
    "which what whatever whoever anybody anyone anything everybody everyone everything nobody "
    "nothing somebody someone something mr mrs ms "
    /* prepositions */
    "about above across after against along among around as at before behind below beside besides "
    "between beyond by despite down during except for from in inside into near of off on onto out "
    "outside over per since than through throughout till to toward towards under until up upon "
    "via with within without "
    /* conjunctions */
    "although and because but how if nor or so though unless when whenever where whereas wherever "
    "whether while why yet "
    /* verbs */
    "am is are was were be been being have has had having do does did doing done can cannot could "
    "may might must ought shall should will would become becomes became get gets got go goes "
    "going went make makes made say says said seem seems seemed take takes took tell tells told "
    /* contractions */
    "ll re ve aren couldn didn doesn don hadn hasn haven isn mustn shouldn wasn weren wouldn "
    /* adverbs */
    "again ago almost already also always anyway away back else etc even ever further hence here "
    "however indeed instead just maybe meanwhile moreover never nevertheless not now often once "
    "only otherwise perhaps quite rather really sometimes soon still then there therefore thus "
    "together too very well yes";

static const char german[] =
    /* articles and quantifiers */
    "der die das des dem den ein eine einer eines einem einen kein keine keiner keines keinem "
    "keinen dies diese dieser dieses diesem diesen jene jener jenes jenem jenen jede jeder jedes "
    "jedem jeden alle aller alles allem allen andere anderer anderes anderem anderen beide beiden "
    "einige einiger einigen manche manchen mehr mehrere solche solcher solchen viel viele vieler "
    "vielen wenig wenige weniger zwei drei "
    /* pronouns */
    "ich mich mir du dich dir er ihn ihm sie es wir uns ihr euch ihnen sich man mein meine meiner "
    "meines meinem meinen dein deine deiner deines deinem deinen sein seine seiner seines seinem "
    "seinen ihre ihrer ihres ihrem ihren unser unsere unserer unseres unserem unseren euer eure "
    "wer wen wem was welche welcher welches welchem welchen dessen deren denen etwas nichts jemand "
    "niemand selbst "
    /* prepositions */
    "ab am an ans auf aufs aus außer bei beim bis durch für gegen gegenüber hinter im in ins laut "
    "mit nach neben ohne pro seit statt trotz über um unter vom von vor während wegen zu zum zur "
    "zwischen "
    /* conjunctions */
    "aber als also bevor bzw da damit dass denn doch entweder falls indem jedoch nachdem ob obwohl "
    "oder sondern sowie sowohl und wann warum weder weil wenn wie wo wobei "
    /* verbs */
    "bin bist ist sind seid sei seien war warst waren wäre wären gewesen habe hast hat haben habt "
    "hatte hatten hätte hätten gehabt werde wirst wird werden wurde wurden würde würden worden "
    "geworden kann kannst können könne konnte konnten könnte könnten muss müssen müsse musste "
    "mussten soll sollen solle sollte sollten will wollen wolle wollte wollten darf dürfen dürfte "
    "mag möchte gibt gab geht ging kommt kam lassen lässt machen macht sagen sagt sagte "
    /* adverbs */
    "allerdings auch außerdem bereits bisher dabei dadurch dafür dagegen daher damals danach dann "
    "daran darauf darin darüber darum davon dazu demnach derzeit deshalb dort eben ebenfalls eher "
    "einmal erst etwa fast ganz gar her hier hin immer ja je jetzt kaum mal nein nicht nie noch "
    "nun nur oft rund schon sehr so sogar sonst vielleicht weiter weitere weiteren wieder wohl "
    "zudem zuletzt zurück zuvor zwar";

const stop_list stop_lists[] = {
    {"english", "en", "eng", english}, {"german", "de", "deu", german}, {0}};
