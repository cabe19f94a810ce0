#include "core/layout/presets.h"

#include <array>

#include <QtGlobal>

namespace tidemark {

std::span<const Preset> presets() {
    static constexpr std::array all{
        Preset{QT_TRANSLATE_NOOP("Tidemark", "Fragment cache"), "frag:{version}:{key}"},
        Preset{QT_TRANSLATE_NOOP("Tidemark", "Fragment cache, hash-tagged"), "frag:{{version}}:{key}"},
        Preset{"Django", ":{version:int}:{key}"},
        Preset{QT_TRANSLATE_NOOP("Tidemark", "Django with KEY_PREFIX"), "shop:{version:int}:{key}"},
        Preset{QT_TRANSLATE_NOOP("Tidemark", "Rails fragments"), "views/{scope}:{version:hex32}/{key}"},
        Preset{QT_TRANSLATE_NOOP("Tidemark", "Rails with a namespace"), "cache_production_{version:int}:{key}"},
        Preset{"Symfony", "{version:10}:{key}"},
        Preset{"Doctrine", "{scope}[{key}][{version:int}]"},
        Preset{"Laravel", "shop-{version:hex}-{key}"},
        Preset{"Spring", "app-{version:semver}-{key}"},
        Preset{"ASP.NET", "Shop_{version:semver}_{key}"},
        Preset{"Drupal", "drupal.redis.{version}..{scope}:{key}", "*:flood:*"},
        Preset{"Magento", "zc:k:{version:hex3}_{key}\nzc:ti:{version:hex3}_{key}"},
        Preset{QT_TRANSLATE_NOOP("Tidemark", "Magento by Deployer"),
               "zc:k:prod_{scope}_{version:int}_{key}\nzc:ti:prod_{scope}_{version:int}_{key}"},
        Preset{"Nextcloud", "{version:hex32}/{key}"},
        Preset{"Next.js", "{version:21}/{key}"},
        Preset{QT_TRANSLATE_NOOP("Tidemark", "Next.js with a prefix"), "next:{version:21}{key}"},
        Preset{"Keyv", "svc:{version:semver}:{key}"},
        Preset{"Argo CD", "app|{key}|{key}|{version:any}"},
        Preset{"GitLab", "cache:gitlab:{key}:{version:hex11}"},
        Preset{QT_TRANSLATE_NOOP("Tidemark", "Dated"), "markup/{version}/{key}"},
    };
    return all;
}

} // namespace tidemark
