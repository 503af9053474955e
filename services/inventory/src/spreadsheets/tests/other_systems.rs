//! Small files in the shapes that Shopify, WooCommerce, Magento and Vendure write.

use super::*;
use crate::spreadsheets;

#[test]
fn shopifys_variants_take_their_title_and_id_from_their_product() {
    let file = "Handle,Title,Type,Option1 Value,Option2 Value,Variant SKU,Variant Inventory Qty,Variant Price,Image Src\n\
                cap,Cap,Bundle,Default Title,,,3,15,a.jpg\n\
                boot,Boot,,42,Dark Red,,1,90,b.jpg\n\
                boot,,,43,Dark Red,B-43,2,95,\n\
                boot,,,,,,,,c.jpg\n";
    let expected = [
        "create cap: Cap, 15.00 USD, stock 3",
        "create boot-42-dark-red: Boot - 42 / Dark Red, 90.00 USD, stock 1",
        "create B-43: Boot - 43 / Dark Red, 95.00 USD, stock 2",
    ];
    assert_eq!(in_dollars(file, &[]).unwrap(), expected);
    assert_eq!(spreadsheets::read(file.as_bytes(), &Format::default()).unwrap().skipped, [5]);
    assert!(plan_of(file, &[], false).unwrap_err().contains("--currency"));
}

#[test]
fn woocommerces_parents_are_skipped_and_its_blank_stock_is_none() {
    let file = "ID,Type,SKU,Name,In stock?,Stock,Sale price,Regular price\n\
                7,variable,sock,Sock,1,,,\n\
                8,variation,sock-red,Sock - Red,1,,4,5\n";
    assert_eq!(in_dollars(file, &[]).unwrap(), ["create sock-red: Sock - Red, 5.00 USD, stock 0"]);
    let sheet = spreadsheets::read(file.as_bytes(), &Format::default()).unwrap();
    assert_eq!((sheet.ignored.join(", ").as_str(), sheet.skipped), ("In stock?, Sale price", vec![2]));
}

#[test]
fn magentos_parents_and_translations_are_skipped() {
    let file = "sku,store_view_code,product_type,categories,name,price,qty\n\
                T1,,simple,\"Gear\nBags\",Tote,34.000000,100.0000\n\
                T1,de,simple,,Tasche,,\n\
                T,,configurable,,Totes,34.000000,0\n";
    assert_eq!(in_dollars(file, &[]).unwrap(), ["create T1: Tote, 34.00 USD, stock 100"]);
}

#[test]
fn vendures_padded_variants_take_their_name_from_above() {
    let file = "name ,slug ,optionValues ,sku ,price ,stockOnHand\n\
                Desk ,desk ,\"oak|tall\"   ,D1  ,99.00 ,4\n     ,     ,\"ash|low\"    ,D2  ,89.00 ,5\n";
    let expected =
        ["create D1: Desk - oak / tall, 99.00 USD, stock 4", "create D2: Desk - ash / low, 89.00 USD, stock 5"];
    assert_eq!(in_dollars(file, &[]).unwrap(), expected);
    assert_eq!(
        in_dollars(&file.replace("D2", "D1"), &[]).unwrap_err(),
        "row 3, column id (\"D1\"): row 2 has this id too"
    );
}

#[test]
fn another_systems_stock_is_a_count_of_the_shelf() {
    // Of its total of 10, 2 have left, 3 are promised and 5 are available.
    let have = [existing("A", "n", 100, "USD")];
    let total_after =
        |file: &str| whole_plan(file, &have, true).steps[0].adjustment().map(|body| body["total"].clone());
    for title in ["On hand", "On hand (current)", "On hand (new)", "stockOnHand", "Variant Inventory Qty", "qty"] {
        assert_eq!(total_after(&format!("SKU,{title}\nA,8")), None, "{title}");
        assert_eq!(total_after(&format!("SKU,{title}\nA,7")), Some(json!(9)), "{title}");
    }
    assert_eq!(total_after("SKU,In stock?,Stock\nA,1,7"), Some(json!(9)));
    assert_eq!(total_after("SKU,Stock\nA,7"), Some(json!(7)));
    assert!(plan_of("SKU,On hand\nA,2", &have, true).unwrap_err().contains("there are 3 of those"));
    for (renaming, change) in [("on hand=Menge", "on hand 8 -> 7"), ("stock=Menge", "stock 10 -> 7")] {
        let choices = Choices { set_stock: true, currency: None };
        let found = planned(b"id,Menge\nA,7", &format_with(&[renaming]), &have, choices);
        assert_eq!(found, Ok(vec![format!("change A: {change}")]));
    }
}

#[test]
fn shopifys_inventory_is_added_up_over_its_locations() {
    let have = [existing("4160", "Cap", 100, "USD"), existing("boot-42", "Boot - 42", 100, "USD")];
    let file = "Handle,Title,Option1 Value,SKU,Location,Available (not editable),On hand (current),On hand (new)\n\
                cap,Cap,Default Title,'4160,Shed,1,2,6\n\
                cap,Cap,Default Title,'4160,Market,3,3,\n\
                boot,Boot,42,,Shed,not stocked,not stocked,\n\
                boot,Boot,42,,Market,4,4,\n";
    assert_eq!(plan_of(file, &have, true).unwrap(), ["change 4160: on hand 8 -> 9", "change boot-42: on hand 8 -> 4"]);
    for bad in [file.replace("3,3,", "3,few,"), file.replace("4160,Market", "4160,Shed")] {
        assert!(plan_of(bad, &have, true).unwrap_err().starts_with("row 2, the counts of its locations"));
    }
    for rows in ["4160,Shed,4\n4160,Shop, back,5", "4160,Shed,4\n4160,,5", "4160,,4\n4160,Shed,5"] {
        let plan = whole_plan(format!("SKU,Location,On hand\n{rows}"), &have, true);
        assert_eq!((plan.steps.len(), plan.bad_rows()), (0, 2), "a part of the count is taken: {rows}");
    }
    let sources = "source_code,sku,status,quantity\nshed,4160,1,5.0000\nmarket,4160,0,-1.0000\n";
    assert_eq!(plan_of(sources, &have, true).unwrap(), ["change 4160: on hand 8 -> 4"]);
}

#[test]
fn a_sku_loses_its_apostrophe_but_still_finds_an_option_that_has_it() {
    assert_eq!(in_dollars("Variant SKU,Title,Price\n'0416,n,1", &[]).unwrap(), ["create 0416: n, 1.00 USD, stock 0"]);
    let have = [existing("'4160", "n", 100, "USD")];
    for file in ["SKU,Name\n'4160,m", "id,name\n'4160,m"] {
        assert_eq!(plan_of(file, &have, false).unwrap(), ["change '4160: name n -> m"]);
    }
}

#[test]
fn an_unpublished_product_and_its_variants_are_not_orderable() {
    let closed = |file: &str| {
        let plan = whole_plan(file, &[], false);
        assert!(plan.faults.is_empty(), "{:?}", plan.faults);
        plan.steps.iter().filter(|step| !step.wanted.terms.orderable).map(|step| step.option_id()).join(" ")
    };
    let rows = "a,A,FALSE,active,S,1\na,,,,M,1\nb,B,true,draft,S,1\nb,,,,M,1\nc,C,TRUE,active,S,1\nc,,,,M,1\n\
                d,D,TRUE,archived,S,1\ne,E,TRUE,unlisted,S,1\n";
    for titles in [
        "Handle,Title,Published,Status,Option1 Value,Variant Price",
        "URL handle,Title,Published on online store,Status,Option1 value,Price",
    ] {
        assert_eq!(closed(&format!("{titles}\n{rows}")), "a-s a-m b-s b-m d-s");
        let half_filled = "a,A,FALSE,active,S,1\na,,,active,M,1\nb,B,TRUE,draft,S,1\nb,,TRUE,,M,1\nb,,TRUE,active,L,1";
        assert_eq!(closed(&format!("{titles}\n{half_filled}")), "a-s a-m b-s b-m");
    }
    let woocommerce = "ID,Type,SKU,Name,Published,Regular price,Parent\n\
                       1,variation,A1,A - 1,1,5,id:2\n2,variable,,A,0,,\n3,simple,B,B,'-1,5,\n4,simple,C,C,1.0,5,\n";
    assert_eq!(closed(woocommerce), "A1 B");
    let magento = "sku,store_view_code,product_type,name,product_online,price,configurable_variations\n\
                   A1,,simple,n,1,5,\nA,,configurable,n,2,,\"sku=A1,size=S\"\nB,,simple,n,2,5,\n\
                   C,,simple,n,1,5,\nC,de,simple,,2,,\n";
    assert_eq!(closed(magento), "A1 B");
    assert_eq!(closed("id,name,price,published\nBOOK,n,5,1999"), "");
    assert!(in_dollars("id,name,price,published\nA,n,5,soon", &[]).unwrap_err().contains("column published"));

    let have = [existing("A", "n", 1, "USD"), Existing { orderable: false, ..existing("B", "n", 1, "USD") }];
    let file = "SKU,Status\nA,draft\nB,active";
    assert_eq!(plan_of(file, &have, false).unwrap(), ["change A: orderable yes -> no"]);
    assert!(whole_plan(file, &have, false).remarks[1].starts_with("1 published, but not orderable here"));
}

#[test]
fn woocommerce_may_have_no_sku_a_negative_stock_a_sale_price_and_a_parents_stock() {
    let file = "ID,Type,SKU,Name,Stock,Sale price,Regular price,Parent,Attribute 1 value(s)\n\
                5,\"simple, virtual\",,Pass,'-3,\"4,5\",\"9,9\",,\"Day, Night\"\n\
                6,variable,,Sock,20,,,,\"Red, Blue\"\n\
                7,variation,,Sock - Red,parent,,5,id:6,Red\n\
                8,variation,SB,Sock,,,5,id:6,Blue\n";
    let expected = [
        "create 5: Pass, 9.90 USD, stock 0",
        "create 6: Sock, 0.00 USD, stock 20",
        "create 7: Sock - Red, 5.00 USD, stock of 6",
        "create SB: Sock - Blue, 5.00 USD, stock of 6",
    ];
    assert_eq!(in_dollars(file, &[]).unwrap(), expected);
    assert_eq!(
        whole_plan(file, &[], false).remarks,
        ["1 with a negative stock, which counts as 0: row 2", "1 with a sale price, which is not used: row 2"]
    );
}

#[test]
fn vendures_first_language_is_read() {
    let file = "name:en,name:de,slug:en,slug:de,optionValues:en,optionValues:de,sku,price\n\
                Desk,Pult,desk,pult,oak,Eiche,,9\n,,,,ash,Esche,,9\n";
    let expected = ["create desk-oak: Desk - oak, 9.00 USD, stock 0", "create desk-ash: Desk - ash, 9.00 USD, stock 0"];
    assert_eq!(in_dollars(file, &[]).unwrap(), expected);
}

#[test]
fn an_id_or_a_name_that_is_made_is_accepted_and_stays_the_same() {
    let (handle, title) = ("ü".repeat(70), "T".repeat(255));
    let file = format!("Handle,Title,Option1 Value,Price\n{handle},{title},S,1\n{handle},,M,1\n");
    let plan = whole_plan(file, &[], false);
    assert!(plan.faults.is_empty(), "{:?}", plan.faults);
    let ids = plan.steps.iter().map(|step| step.option_id().as_str().trim_start_matches('ü')).collect_vec();
    assert_eq!(ids, ["-d9c4f218", "-c1aa81be"]);
    assert!(plan.steps[1].wanted.terms.name.ends_with("T… - M"));
}
