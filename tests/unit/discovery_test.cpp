#include "core/discovery/discovery.h"
#include "core/layout/presets.h"
#include "tests/support/test.h"

#include <QCryptographicHash>

#include <cmath>
#include <random>

using namespace tidemark;

namespace {

/// In a form, %v is each of the values in turn, %n counts, %w is a word, and %h is a hash of %n, and %u is a UUID.
struct KeyForms {
    QStringList forms;
    QStringList values{""};
    int keysPerValue = 120;
};

const QList<KeyForms>& listedSchemes() {
    static const QList<KeyForms> all{
        {{"frag:%v:%w:%n:en"}, {"v41", "v42", "v43"}},
        {{"frag:{%v}:%w%n"}, {"v42", "v43"}},
        {{"shop:%v:%w:%n"}, {"6", "7"}},
        {{":%v:%w%n"}, {"1"}},
        {{"views/products/show:%v/%w/%n"}, {"0cc175b9c0f1b6a831c399e269772661", "92eb5ffee6ae2fec3ad71c777531578f"}},
        {{"cache_production_%v:%w/%n"}, {"1718003417", "1718291113"}},
        {{"shop-%v-%w:%n"}, {"a1b2c3d", "77fe0c1"}},
        {{"app-%v-%w::%n"}, {"1.4.2", "1.5.0", "2.0.0"}},
        {{"Shop_%v_%w%n"}, {"1.4.2", "1.4.10"}},
        {{"drupal.redis.%v..SITE:%w:%n"}, {"10.3.6", "10.4.1"}},
        {{"zc:k:%v_%h", "zc:ti:%v_TAG_%n"}, {"061", "a3f"}},
        {{"%v/%w/%n"}, {"5d41402abc4b2a76b9719d911017c592", "7d793037a0760186574b0282f2f435e7"}},
        {{"next:%v/%w/%n", "next:%v%h"}, {"Ab3-xY_9qLm2Zr8TtUv1w", "k9PqR2sT_uV4wXy-Z0aBc"}},
        {{"cache:gitlab:%w:%n:%v"}, {"0a1b2c3d4e5", "f9e8d7c6b5a"}},
        {{"markup/%v/%w*[%n]"}, {"2025-06-08", "2025-07-21", "2025-07-23"}},
    };
    return all;
}

const QList<KeyForms>& unlistedSchemes() {
    static const QList<KeyForms> all{
        {{"views/%v/%w/%n"}, {"a1b2c3d", "9f8e7d6", "0012345"}},
        {{"acme.cache.%v.%w.%n"}, {"v7", "v8"}},
        {{"prod|api|%v|%w|%n"}, {"2024.11.3", "2024.12.1"}},
        {{"site_build_%v_%w_%n"}, {"1041", "1187", "1302"}},
        {{"gql:%v:%h"}, {"3.2.0-rc1", "3.2.0", "3.1.9"}},
        {{"%v:%w:%n"}, {"v12", "v13"}},
        {{"tpl:%v:%w:%n"}, {"1718003417", "1718291113", "1718377009"}},
        {{"edge/%v/%w/%n"}, {"8843d7f92416211de9ebb963ff4ce28125932878", "62cdb7020ff920e5aa642c3d4066950dd1f01f4d"}},
        {{"orm:%w:%n:%v"}, {"v3", "v4"}},
        {{"app:%v:%w:%n"}, {"v1.4.2-14-g2414721", "v1.4.2-19-g9f8e7d6"}},
        {{"web:%v:%w:%n"}, {"1.4.2+77", "1.4.2+78"}},
        {{"blog:%v:%w:%n"}, {"a1b2c3d", "9f8e7d6"}},
        {{"myapp:prod:%v:%w:%n"}, {"41", "42", "43"}},
        {{"shop2:%v:%w:%n"}, {"1041", "1057", "1102"}},
        {{"cms:r%v:%w:%n"}, {"1234", "1301"}},
        {{"bff:%w:%v:%n"}, {"v20", "v21"}},
    };
    return all;
}

const QList<KeyForms>& notGenerations() {
    static const QList<KeyForms> all{
        {{"user:%n:cart", "feed:home:%n", "bull:mail:%n", "celery-task-meta-%u", "%u", "spring:session:sessions:%u"}},
        {{"%v:options:%w%n"}, {"1", "2", "3"}},
        {{"tenant:%v:%w:%n"}, {"17", "18", "20"}},
        {{"%v:_CACHE:%w%n"}, {"default", "other"}},
        {{"stat:processed:%v", "stat:failed:%v"}, {"2026-08-15", "2026-08-16", "2026-08-17"}, 1},
        {{"pageviews:%v:%w%n"}, {"2026-08-14", "2026-08-15", "2026-08-16", "2026-08-17"}},
        {{"rack::attack:%v:req/ip:10.0.0.%n"}, {"713703470", "713703471"}},
        {{"page:%v:%w:%n"}, {"en", "de", "fr"}},
        {{"shard:%v:%w:%n"}, {"1", "2", "3", "4"}},
        {{"org:%v:%w:%n"}, {"64f1a2b3c4d5e6f708192a3b", "64f1a2b3c4d5e6f708192a3c"}},
        {{"thumb:%h:%v"}, {"120", "240"}},
        {{"billing:%v:%w%n"}, {"2026-10", "2026-11", "2026-12"}},
        {{"conn:%v:%w%n"}, {"10.0.0.1", "192.168.1.1"}},
        {{"weather:%v:%w%n"}, {"51.5", "48.9"}},
        {{"session:%v:%h"}, {"v1", "v2"}},
        {{"crm:%v:%w%n"}, {"3f2b8c1e-9a4d-4e7f-b1c2-5d6e7f8a9b0c", "7c1d2e3f-4a5b-4c6d-8e9f-0a1b2c3d4e5f"}},
        {{"frag:stats:%w%n"}},
        // Only their use could show that these are versions.
        {{"Xk3+9aQzLm:%v:%w%n"}, {"AAAAB", "qW3zX"}},
        {{"dc2_9f3a_[%w%n][%v]"}, {"1", "2"}},
    };
    return all;
}

std::vector<SampledKey> keysOf(const QList<KeyForms>& families) {
    static std::mt19937_64 random(7);
    const QStringList words{"home", "product", "users", "menu", "search", "footer"};
    const auto hex = [](int length) {
        return QString("%1%2").arg(random(), 16, 16, QChar('0')).arg(random(), 16, 16, QChar('0')).left(length);
    };
    std::vector<SampledKey> keys;
    for (const KeyForms& family : families)
        for (const QString& form : family.forms)
            for (const QString& value : family.values)
                for (int n = 0; n < family.keysPerValue; ++n) {
                    const QString uuid = QStringList{hex(8), hex(4), hex(4), hex(4), hex(12)}.join('-');
                    const QString name =
                        QString(form)
                            .replace("%v", value)
                            .replace("%n", QString::number(n))
                            .replace("%w", words[n % words.size()])
                            .replace("%h",
                                     QCryptographicHash::hash(QByteArray::number(n), QCryptographicHash::Md5).toHex())
                            .replace("%u", uuid);
                    keys.push_back({.name = name.toStdString(), .bytes = 100});
                }
    return keys;
}

QString layoutsIn(const std::vector<Proposal>& proposals) {
    QStringList texts;
    for (const Proposal& proposal : proposals)
        texts << printable(proposal.layout.text());
    return texts.join("  ");
}

/// Whether the layouts put every key of the family in a generation, and find just its values as the versions.
bool describes(const std::vector<Layout>& layouts, const KeyForms& family) {
    const Preview preview = previewOf({.layouts = layouts}, keysOf({family}));
    return preview.other.keys == 0 && std::ssize(preview.versions) == family.values.size() &&
           std::ranges::all_of(preview.versions, [&](const auto& found) {
               return family.values.contains(printable(found.version)) ||
                      family.values.contains('v' + printable(found.version));
           });
}

bool anyDescribes(const std::vector<Proposal>& proposals, const KeyForms& family) {
    return std::ranges::any_of(
        proposals, [&](const Proposal& proposal) { return describes(withCompanions(proposal, proposals), family); });
}

constexpr double hour = 3600;
constexpr double day = 24 * hour;

/// Last uses as traffic leaves them, and what each key truly belongs to.
class Simulation {
public:
    explicit Simulation(unsigned seed) : m_random(seed) {}

    double uniform() { return (static_cast<double>(m_random()) + 1) / (static_cast<double>(std::mt19937::max()) + 1); }
    double between(double low, double high) { return low * std::pow(high / low, uniform()); }

    /// In a recipe, x is a hex digit, l a small letter, z one or a digit, and Z any base-64 character. # counts
    /// deploys.
    QString value(const QString& recipe, int deploy) {
        const QString letters = "abcdefghijklmnopqrstuvwxyz";
        const QMap<QChar, QString> alphabets{{'x', "0123456789abcdef"},
                                             {'l', letters},
                                             {'z', letters + "0123456789"},
                                             {'Z', letters + letters.toUpper() + "0123456789-_"}};
        QString text;
        for (const QChar c : recipe) {
            const QString alphabet = alphabets.value(c, c);
            text += alphabet[static_cast<qsizetype>(m_random() % alphabet.size())];
        }
        return text.replace('#', QString::number(98 + deploy));
    }

    /// Requests choose among the keys by Zipf's law, between two moments that are in seconds before now.
    void serve(const QString& form, double start, double end, double rate, const QString& generation = {}) {
        constexpr int keys = 200;
        for (int n = 1; n <= keys; ++n) {
            const double idle = end - std::log(uniform()) * n * std::log(keys) / rate;
            if (idle >= start)
                continue;
            const Bytes name = QString(form).replace("%n", QString::number(n)).toStdString();
            m_sample.push_back({.name = name, .bytes = 100, .expires = true, .idle = std::floor(idle)});
            m_truth.push_back(generation);
        }
    }

    /// Rolling deploys. The last of them has gone unused for `quiet` seconds.
    void deploy(const QString& form, const QString& recipe, int count, double quiet = 0) {
        const double rate = between(0.2, 100);
        double end = quiet;
        for (int number = count; number > 0; --number) {
            const double start = end + between(hour, 2 * day);
            const QString filled = QString(form).replace("%v", value(recipe, number));
            serve(filled, start + between(1, 150), end, rate, filled);
            end = start;
        }
    }

    [[nodiscard]] const std::vector<SampledKey>& sample() const { return m_sample; }

    /// Whether accepting all the proposals makes each true generation one of its own, and catches nothing else.
    [[nodiscard]] bool isExplainedBy(const std::vector<Proposal>& proposals) const {
        Scheme scheme{.layouts = {}};
        std::ranges::transform(proposals, std::back_inserter(scheme.layouts), &Proposal::layout);
        using Found = std::tuple<std::size_t, BytesView, BytesView>;
        std::map<QString, Found> found;
        std::map<Found, QString> truths;
        for (std::size_t i = 0; i < m_sample.size(); ++i) {
            const Scheme::Place place = scheme.place(m_sample[i].name);
            const Found id{place.layout, place.scope, place.name};
            if ((place.kind == KeyKind::Other) != m_truth[i].isEmpty())
                return false;
            if (place.kind == KeyKind::Generation && (found.try_emplace(m_truth[i], id).first->second != id ||
                                                      truths.try_emplace(id, m_truth[i]).first->second != m_truth[i]))
                return false;
        }
        return true;
    }

private:
    std::mt19937 m_random;
    std::vector<SampledKey> m_sample;
    std::vector<QString> m_truth;
};

/// Simulates eight seeds, and says what was proposed for the first that is wrong.
QString mistakeIn(const std::function<void(Simulation&)>& build, const QString& layouts) {
    for (unsigned seed = 1; seed <= 8; ++seed) {
        Simulation simulation(seed);
        build(simulation);
        simulation.serve("member:%n:basket", 9 * day, 0, 0.1);
        const auto proposals = discoverLayouts(simulation.sample());
        QStringList found = layoutsIn(proposals).split("  ");
        found.sort();
        if (found.join("  ") != layouts || !simulation.isExplainedBy(proposals))
            return QString("seed %1 gave \"%2\"").arg(seed).arg(layoutsIn(proposals));
    }
    return {};
}

} // namespace

class DiscoveryTest : public QObject {
    Q_OBJECT

private slots:
    void findsEachSchemeAloneAndAmongOtherKeys() {
        for (const KeyForms& family : listedSchemes() + unlistedSchemes()) {
            for (const auto& others : {QList<KeyForms>(), notGenerations()}) {
                const auto proposals = discoverLayouts(keysOf(QList{family} + others));
                const QString context = family.forms.front() + " gave " + layoutsIn(proposals);
                QVERIFY2(anyDescribes(proposals, family), qPrintable(context));
                QVERIFY2(withCompanions(proposals.front(), proposals).size() == proposals.size(), qPrintable(context));
            }
        }
    }

    void findsThemAllAtOnceInASample() {
        QList<KeyForms> families = listedSchemes() + notGenerations();
        for (KeyForms& family : families)
            family.keysPerValue *= 20;
        std::vector<SampledKey> sample;
        std::ranges::sample(keysOf(families), std::back_inserter(sample), 6000, std::mt19937(3));
        for (SampledKey& key : sample)
            key.weight = 30;
        const auto proposals = discoverLayouts(sample);
        for (const KeyForms& family : listedSchemes())
            QVERIFY2(anyDescribes(proposals, family),
                     qPrintable(family.forms.front() + " is not in " + layoutsIn(proposals)));
        QVERIFY2(std::ssize(proposals) == listedSchemes().size() + 1, qPrintable(layoutsIn(proposals)));
    }

    void proposesNothingForIdsTenantsDaysAndShards() {
        QCOMPARE(layoutsIn(discoverLayouts(keysOf(notGenerations()))), "");
        for (const KeyForms& family : notGenerations())
            QCOMPARE(layoutsIn(discoverLayouts(keysOf({family}))), "");
    }

    void aRevisionNumberPerRecordIsNotAVersion() {
        std::vector<SampledKey> keys;
        keys.reserve(600);
        for (int id = 0; id < 600; ++id)
            keys.push_back({.name = "doc:" + std::to_string(id) + ":v" + std::to_string(1 + id % 3)});
        QCOMPARE(layoutsIn(discoverLayouts(keys)), "");
    }

    void findsVersionsByTheirUse_data() {
        QTest::addColumn<QString>("form");
        QTest::addColumn<QString>("recipe");
        QTest::addColumn<QString>("layout");
        const QList<QStringList> rows{
            {"web:%v:p:%n", "xxxxxxxx-xxxx-4xxx-axxx-xxxxxxxxxxxx", "web:{version:36}:{key}"},
            {"web_%v_p%n", "zzzzzz1", "web_{version:7}_{key}"},
            {"web/%v/p/%n", "llllllllllll", "web/{version:12}/{key}"},
            {"%v/p/%n", "ZZZZZZZZZZZZZZZZZZ", "{version:18}/{key}"},
            {"site:%v:p:%n", "wave#", "site:wave{version:int}:{key}"},
            {"api:v1:%v:p:%n", "#", "api:v1:{version:int}:{key}"},
            {"app:%v:p:%n", "2.#.0:axxxxxx1", "app:{key}:{version:hex8}:{key}"},
            {"p:%n:body@%v", "axxxxxxxxxx1", "p:{key}:body@{version:hex12}"},
            {"p/%n.%v.json", "r#", "p/{key}.r{version:int}.json"},
            {"meta:[q%n][%v]", "#", "meta:[{key}][{version:int}]"},
        };
        for (const QStringList& row : rows)
            QTest::newRow(qPrintable(row[2])) << row[0] << row[1] << row[2];
    }
    void findsVersionsByTheirUse() {
        QFETCH(const QString, form);
        QFETCH(const QString, recipe);
        QFETCH(const QString, layout);
        QCOMPARE(mistakeIn([&](Simulation& simulation) { simulation.deploy(form, recipe, 3); }, layout), "");
    }

    void findsTheScope() {
        const auto templates = [](Simulation& simulation) {
            const QString digest(32, 'x');
            simulation.deploy("views/shop/_item:%v/items/%n", digest, 3);
            simulation.deploy("views/shop/list:%v/items/%n", digest, 1);
            simulation.deploy("views/office/sums/_row:%v/items/%n", digest, 1, 5 * hour);
        };
        QCOMPARE(mistakeIn(templates, "views/{scope}:{version:hex32}/{key}"), "");
        const auto hosts = [](Simulation& simulation) {
            for (const QString kind : {"data", "tags"}) {
                simulation.deploy("c:" + kind + ":live_node7a_%v_P%n", "#", 4);
                simulation.deploy("c:" + kind + ":live_office_%v_P%n", "#", 2, 900);
            }
        };
        QCOMPARE(mistakeIn(hosts, "c:data:live_{scope}_{version:int}_{key}  c:tags:live_{scope}_{version:int}_{key}"),
                 "");
        const auto services = [](Simulation& simulation) {
            simulation.deploy("%v:shop:item:%n", "v#", 2);
            simulation.deploy("%v:mail:text:%n", "v#", 1, 600);
        };
        QCOMPARE(mistakeIn(services, "{version}:{scope}:{key}"), "");
    }

    void poolsNeedNoScope() {
        const auto pools = [](Simulation& simulation) {
            simulation.deploy("%v:item_%n", "ZZZZZZZZZZ", 3);
            simulation.deploy("%v:class_%n", "ZZZZZZZZZZ", 3, hour);
        };
        QCOMPARE(mistakeIn(pools, "{version:10}:{key}"), "");
    }

    void leavesOutValuesThatAreUsedSideBySide() {
        for (const char* recipe : {"#", "xxxxxxxx", "ZZZZZZZZZZZZZZZZZZZZ", "llll"}) {
            const auto tenants = [&](Simulation& simulation) {
                for (int n = 0; n < 4; ++n)
                    simulation.serve("crm:" + simulation.value(recipe, n) + ":deal:%n", 30 * day,
                                     n < 2 ? 0 : simulation.between(600, day), simulation.between(0.005, 5));
            };
            QCOMPARE(mistakeIn(tenants, ""), "");
        }
    }

    void leavesOutCalendarsThoughTheyTakeTurns() {
        for (const char* values : {"2026-03-09 2026-03-06 2026-03-05", "20260309 20260308", "2026/03/09 2026/03/08",
                                   "09-03-2026 08-03-2026", "2026.03.09 2026.03.08", "2026-W11 2026-W10", "w11 w10",
                                   "202603 202602", "2026 2025", "2026030914 2026030913", "2026-03-09:14 2026-03-09:13",
                                   "1773064800 1773061200", "20521 20520", "mon sun sat", "7 6 5 4 3"}) {
            const auto periods = [&](Simulation& simulation) {
                double end = 0;
                for (double start = simulation.between(hour, day); const QString& value : QString(values).split(' ')) {
                    simulation.serve("sold:" + value + ":sku:%n", start, end, 0.1);
                    end = std::exchange(start, start + day);
                }
            };
            QCOMPARE(mistakeIn(periods, ""), "");
        }
    }

    void leavesOutThingsThatAreEachUsedForAMoment() {
        const auto uploads = [](Simulation& simulation) {
            for (int n = 0; n < 20; ++n) {
                const double end = simulation.between(600, 2 * day);
                simulation.serve("put:" + simulation.value("xxxxxxxxxxxxxxxx", n) + ":part:%n", end + 20, end, 5);
            }
        };
        QCOMPARE(mistakeIn(uploads, ""), "");
    }

    void saysWhatSpeaksForAProposal() {
        std::vector<SampledKey> keys = keysOf({{{"shop:%v:%w:%n"}, {"v1", "v2"}}});
        QCOMPARE(discoverLayouts(keys).at(0).evidence,
                 "120 sampled names recur under more than one value. The server does not say when keys were used, so "
                 "this goes by spelling. These keys have no TTL, so they may be data and not cache.");
        for (SampledKey& key : keys) {
            key.expires = true;
            key.idle = key.name.starts_with("shop:v1") ? 3 * hour : 0;
        }
        QCOMPARE(
            discoverLayouts(keys).at(0).evidence,
            "120 sampled names recur under more than one value. v2 took over from v1, which was last used 3 h ago.");
    }

    void aLayoutThatCatchesOtherKeysComesLast() {
        Simulation simulation(1);
        simulation.deploy("%v:item_%n", "ZZZZZZZZZZ", 4);
        simulation.deploy("%v:class_%n", "ZZZZZZZZZZ", 2);
        simulation.deploy("storefront:%v:p:%n", "v#", 2);
        const auto proposals = discoverLayouts(simulation.sample());
        QCOMPARE(layoutsIn(proposals), "storefront:{version}:{key}  {version:10}:{key}");
        QVERIFY(simulation.isExplainedBy(proposals));
        QCONTAINS(proposals.back().evidence, "It also catches other keys");
    }

    void acceptingAddsToWhatWasAccepted() {
        const Layout shop = Layout::parse("shop:{version}:{key}").value();
        const Layout blog = Layout::parse("blog:{version}:{key}").value();
        Rules rules;
        accepting({shop})(rules);
        QVERIFY(rules.accepted);
        accepting({blog, shop})(rules);
        QCOMPARE(rules.scheme.layoutsText(), "shop:{version}:{key}, blog:{version}:{key}");
    }

    void everyListedSchemeHasAPreset() {
        for (const KeyForms& family : listedSchemes())
            QVERIFY2(std::ranges::any_of(presets(),
                                         [&](const Preset& preset) {
                                             std::vector<Layout> layouts;
                                             for (const QString& line : QString(preset.layouts).split('\n'))
                                                 layouts.push_back(Layout::parse(line.toStdString()).value());
                                             return describes(layouts, family);
                                         }),
                     qPrintable(family.forms.front()));
    }
};

QTEST_GUILESS_MAIN(DiscoveryTest)
#include "discovery_test.moc"
